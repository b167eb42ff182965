import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { identify, isAlive } from "../../host/identity.ts";
import { childEnvironment, startChild } from "../../host/processes.ts";
import { findBrowser, hasDisplay } from "./installed.ts";
import type { Link, Transport } from "./link.ts";

const CLOSING_MS = 5000;
const FLAGS = [
  // Over a pipe no other program can take the browser over, and it ends when Mori does, however Mori ends.
  "--remote-debugging-pipe --no-startup-window --no-first-run --no-default-browser-check --window-size=1280,900",
  "--disable-background-networking --disable-component-update --disable-sync --disable-quic --disable-breakpad",
  "--disable-extensions --disable-default-apps --disable-component-extensions-with-background-pages",
  "--disable-background-timer-throttling --disable-backgrounding-occluded-windows --disable-renderer-backgrounding",
  "--disable-back-forward-cache --disable-popup-blocking --disable-search-engine-choice-screen --allow-pre-commit-input",
  "--disable-field-trial-config --password-store=basic --use-mock-keychain --hide-crash-restore-bubble",
  "--disable-features=RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,Translate,MediaRouter,OptimizationHints,PaintHolding,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,AutofillServerCommunication",
].flatMap((line) => line.split(" "));
const PREFERENCES = {
  plugins: { always_open_pdf_externally: true },
  credentials_enable_service: false,
  // No connection is made ahead of a request, which Mori might then refuse.
  net: { network_prediction_options: 2 },
};

/** The flags that follow the settings. When they change, the browser must start again. */
export function networkFlags({ settings }: Host): string[] {
  const { offline, proxy } = settings.get();
  if (offline)
    return [
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.*, EXCLUDE ::1",
    ];
  return proxy ? [`--proxy-server=${new URL(proxy).protocol}//${new URL(proxy).host}`] : [];
}

/** Starts the installed browser in a profile of Mori's own. */
export function launch(host: Host): Link {
  const program = findBrowser(host);
  if (!program) {
    const { browserPath } = host.settings.get();
    throw new Failure(
      browserPath
        ? `There is no browser at ${browserPath}. Correct browserPath in Settings.`
        : "Mori found no Chrome, Edge or Chromium. Install one, or give its path in Settings.",
    );
  }
  const profile = claimProfile(host);
  const visible = hasDisplay(host);
  const flags = [
    ...FLAGS,
    ...networkFlags(host),
    `--user-data-dir=${profile.folder}`,
    ...(visible ? [] : ["--headless", "--disable-gpu", "--mute-audio"]),
    // As root, Chromium does not start with its sandbox on.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const child = startChild(host, program, flags, {
    env: childEnvironment(host),
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
  });
  const [, , complaints, input, output] = child.process.stdio as [null, null, Readable, Writable, Readable];
  let complaint = "";
  complaints?.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-400);
  });

  const transport: Transport = {
    send: (message) => void input.write(`${JSON.stringify(message)}\0`),
    close: () => void input.end(),
  };
  input?.on("error", () => {});
  let rest = "";
  output
    ?.setEncoding("utf8")
    .on("error", () => {})
    .on("data", (text: string) => {
      const [first = "", ...others] = text.split("\0");
      const messages = [rest + first, ...others];
      rest = messages.pop() ?? "";
      for (const message of messages) transport.onmessage?.(JSON.parse(message));
    });
  const ended = child.exited
    .then(
      () => `${program} ended`,
      (error: Error) => error.message,
    )
    .then((reason) => {
      profile.release();
      transport.onclose?.(reason);
    });

  return {
    transport,
    own: true,
    visible,
    note: profile.spare
      ? "Another Mori is using the browser profile, so this is a spare one, with its own logins."
      : undefined,
    complaint: () => complaint.trim().split("\n").at(-1),
    async end() {
      // Asked first, so that it writes its cookies.
      transport.send({ id: 0, method: "Browser.close" });
      await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, CLOSING_MS).unref())]);
      await child.end();
    },
  };
}

/** A profile serves one browser at a time, so a second Mori gets a spare. */
function claimProfile({ home, db }: Host): { folder: string; spare: boolean; release(): void } {
  return db.transaction(() => {
    for (let number = 1; ; number++) {
      const folder = join(home, "browser", number === 1 ? "profile" : `profile-${number}`);
      const claim = `${folder}.owner`;
      if (existsSync(claim) && isAlive(readFileSync(claim, "utf8"))) continue;
      if (mkdirSync(join(folder, "Default"), { recursive: true, mode: 0o700 }))
        writeFileSync(join(folder, "Default", "Preferences"), JSON.stringify(PREFERENCES));
      writeFileSync(claim, identify(process.pid) ?? "");
      return { folder, spare: number > 1, release: () => rmSync(claim, { force: true }) };
    }
  });
}
