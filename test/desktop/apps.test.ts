import { expect, test } from "bun:test";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/cleanup.ts";
import { stubDesktop } from "../support/ui.ts";
import { newUser } from "../support/user.ts";
import { hasDesk, startDesk } from "./desk.ts";

const auto = () => newUser({ settings: { level: "auto" } });

test.skipIf(!hasDesk).each([false, true])("lists and focuses windows (no window manager: %p)", async (bare) => {
  const user = auto();
  const desk = await startDesk(user, { bare });
  const first = await desk.typewriter("Plan A");
  await desk.typewriter("Plan B");
  await desk.run("xdotool", "set_window", "--name", 'Plan "A" $(x)', first.id);
  expect((await user.do("list_windows")).stdout).toContain('"Plan B" (XTerm), focused');
  expect((await user.act("focus_window", { window: "plan" })).text).toContain("Several windows match");
  expect((await user.do("focus_window", { window: '"a" $(x)' })).code).toBe(0);
  expect(await desk.run("xdotool", "getwindowfocus", "-f")).toBe(first.id);
});

test.skipIf(!hasDesk)("what is copied outlasts Mori, and reads back as outside text", async () => {
  const user = auto();
  const desk = await startDesk(user, { bare: true });
  expect((await user.act("read_clipboard")).text).toBe("The clipboard holds no text.");
  const text = "-o $(x) 日本語\nline";
  expect((await user.do("write_clipboard", { text })).code).toBe(0);
  expect(await desk.run("xclip", "-selection", "clipboard", "-out")).toBe(text);
  expect(await user.act("read_clipboard")).toMatchObject({ text, outside: "the clipboard" });
});

test.skipIf(!hasDesk || !Bun.which("gio"))(
  "opens an installed app, and asks for one that the model could have written",
  async () => {
    const user = auto();
    const desk = await startDesk(user);
    const entry = `[Desktop Entry]\nType=Application\nName=Jotter\nName[de]=Notizblock\nExec=touch ${user.path("ran")}\n`;
    user.write(join(user.home, ".local/share/applications/jotter.desktop"), entry);
    const scope = user.scope();
    expect((await user.act("open_app", { name: "notizblock" }, scope)).status).toBe("declined");
    expect(scope.asked[0].detail).toContain("touch ");
    expect((await user.act("open_app", { name: "sh -c id" })).text).toContain("No installed app");
    expect(user.exists("ran")).toBe(false);
    await user.do("open_app", { name: "Jotter" }, "--yes");
    await until(() => user.exists("ran"));

    expect((await user.do("open_app", { name: "xterm" })).stdout).toContain("Started XTerm");
    await until(() => desk.run("xdotool", "search", "--onlyvisible", "--class", "xterm"));
  },
);

test.skipIf(process.platform !== "linux")("opens documents and links and notifies, but runs nothing", async () => {
  const user = auto();
  const desktop = stubDesktop(user);
  chmodSync(user.write("run.sh", "#!/bin/sh\n"), 0o755);
  symlinkSync("run.sh", user.path("run.txt"));
  user.write("page.html", "<p>");
  for (const path of ["run.sh", "run.txt"])
    expect((await user.act("open_file", { path })).text).toContain("could run it");
  expect((await user.act("open_file", { path: "page.html" })).status).toBe("declined");
  for (const url of ["file:///bin/sh", "ms-msdt:x"])
    expect((await user.act("open_link", { url })).status).toBe("failed");
  expect(desktop.opened()).toEqual([]);

  const path = user.write("a $(b).txt", "hi");
  await user.do("open_file", { path });
  await user.do("open_link", { url: "example.test/page" });
  await user.do("show_notification", { title: "-t", body: "Done" });
  expect(desktop.opened()).toEqual([path, "https://example.test/page"]);
  expect(desktop.notified()).toEqual([["-t", "Done"]]);
});
