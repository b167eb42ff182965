import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContext, Page } from "playwright-core";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { createExtension } from "./extension/extension.ts";
import { launch, networkFlags } from "./launch.ts";
import type { Link } from "./link.ts";
import { createQueue } from "./queue.ts";
import { Tabs } from "./tabs.ts";
import { tap } from "./tap.ts";
import { admit } from "./traffic.ts";

const IDLE_MS = 60 * 60_000;
const KEEP_LOGINS_SECONDS = 14 * 24 * 3600;

export interface Connection {
  link: Link;
  newPage(owner: Tabs): Promise<Page>;
  isOpen(): boolean;
  close(): Promise<void>;
}

export interface Browser {
  tabsOf(session: string): Tabs;
  /** The user's Chrome while the extension is connected, else Mori's own browser, which starts now if need be. */
  connect(): Promise<Connection>;
  close(): void;
}

export function createBrowser(host: Host): Browser {
  const sessions = new Map<string, Tabs>();
  const connections = new Map<string, Connection>();
  const inTurn = createQueue();
  const sweeping = setInterval(sweep, IDLE_MS / 4).unref();
  const unsubscribe = host.changes.on((topic) => topic === "settings" && void closeOutdated());

  /** A browser that started under other network settings would go on ignoring the new ones. */
  async function closeOutdated(): Promise<void> {
    for (const [kind, each] of connections) if (each.link.own && kind !== networkFlags(host).join()) await each.close();
  }

  /** Forgets conversations that have left their tabs alone. Tabs in the user's Chrome are theirs to close. */
  function sweep(): void {
    for (const [session, { step, usedAt, pages, connection }] of sessions) {
      if (step?.running || Date.now() - usedAt < IDLE_MS) continue;
      sessions.delete(session);
      if (connection?.link.own) for (const page of pages) page.close().catch(() => {});
    }
    if (sessions.size === 0) for (const each of connections.values()) void each.close();
  }

  async function connect(): Promise<Connection> {
    const extension = host.use(createExtension);
    const kind = extension.isConnected() ? "extension" : networkFlags(host).join();
    const known = connections.get(kind);
    if (known?.isOpen()) return known;
    await Promise.all([known?.close(), closeOutdated()]);
    const link = kind === "extension" ? extension.link() : launch(host);
    // First used after the process started, so that it closes before the host ends its children by force.
    host.use(() => ({ close: () => connections.get(kind)?.close() ?? link.end() }));
    const connection = await open(host, link, sessions);
    connections.set(kind, connection);
    return connection;
  }

  return {
    connect: () => inTurn(connect),
    tabsOf(session) {
      const tabs = sessions.get(session) ?? new Tabs();
      sessions.set(session, tabs);
      tabs.usedAt = Date.now();
      return tabs;
    },
    close() {
      clearInterval(sweeping);
      unsubscribe();
    },
  };
}

async function open(host: Host, link: Link, sessions: Map<string, Tabs>): Promise<Connection> {
  const owners = new Map<string, Tabs>();
  const inTurn = createQueue();
  let asking: Tabs | undefined;
  const ownerOf = (tab: string): Tabs | undefined =>
    owners.get(tab) ?? sessions.values().find(({ page }) => page?.url().startsWith(`${tab}/`));
  const transport = tap(link.transport, {
    admit: (tab, request) => admit(request, host, ownerOf(tab)),
    opening: (tab) => owners.get(tab)?.step?.expect(),
    created: (tab) => asking && owners.set(tab, asking),
  });

  const artifactsDir = mkdtempSync(join(host.temp, "mori-browser-"));
  const early = Promise.withResolvers<never>();
  early.promise.catch(() => {});
  transport.onclose = (reason) => early.reject(new Error(reason));
  let context: BrowserContext;
  try {
    const { chromium } = await import("playwright-core");
    const connecting = chromium.connectOverCDP(transport, { artifactsDir, timeout: 60_000 });
    [context] = (await Promise.race([early.promise, connecting])).contexts() as [BrowserContext];
  } catch (error) {
    await link.end();
    rmSync(artifactsDir, { recursive: true, force: true });
    throw new Failure(`The browser did not start (${link.complaint?.() || (error as Error).message.split("\n")[0]}).`);
  }
  // Without a listener Playwright dismisses every dialog, those in tabs that the person opened too.
  context.on("dialog", () => {});

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    if (link.own)
      await Promise.race([keepLogins(context), new Promise((resolve) => setTimeout(resolve, 3000).unref())]);
    await link.end();
    rmSync(artifactsDir, { recursive: true, force: true });
  }
  const connection: Connection = {
    link,
    newPage: (owner) =>
      inTurn(() => {
        asking = owner;
        return context.newPage();
      }),
    isOpen: () => !closing && Boolean(context.browser()?.isConnected()),
    close: () => (closing ??= close()),
  };
  return connection;
}

/** Many logins are session cookies, and this browser closes whenever a command ends. */
async function keepLogins(context: BrowserContext): Promise<void> {
  const expires = Math.floor(Date.now() / 1000) + KEEP_LOGINS_SECONDS;
  const cookies = await context.cookies().catch(() => []);
  const passing = cookies.filter((cookie) => cookie.expires < 0).map((cookie) => ({ ...cookie, expires }));
  // One at a time, since one that the browser refuses would take the rest with it.
  await Promise.allSettled(passing.map((cookie) => context.addCookies([cookie])));
}
