import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/cleanup.ts";
import { startProvider, userWith } from "../support/provider.ts";
import { buildPage, stubDesktop } from "../support/ui.ts";
import { newUser } from "../support/user.ts";
import { hasDisplay, startDisplay } from "./display.ts";
import { call, tap } from "./page.ts";

const native = test.skipIf(!hasDisplay);

/** Software rendering is much the quicker under Xvfb. */
async function openWindow(script, softwareRendering = true, env = {}) {
  await buildPage();
  const user = userWith(script, { env, settings: { learning: false, smartRouting: false, softwareRendering } });
  const desktop = stubDesktop(user);
  const display = await startDisplay(user);
  const running = user.start(["--port", "0"]);
  const window = await display.drawn();
  async function say(text) {
    await display.xdotool("type", text);
    await display.xdotool("key", "Return");
    await until(() => user.provider.requests.at(-1)?.lastText.includes(text));
  }
  return { user, desktop, display, window, say, ...running };
}

const isGone = (pid) => !existsSync(`/proc/${pid}`) || / Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

native("typing into the real window runs a turn, a link opens outside, and closing it ends Mori", async () => {
  const { user, desktop, display, window, say, done } = await openWindow(
    [
      call("write_file", { path: "hello.txt", content: "hello" }),
      Array(40)
        .fill(`[${"link ".repeat(18)}](https://example.com/)`)
        .join(" "),
    ],
    false,
  );
  await say("Write hello");
  await until(() => user.exists("hello.txt"));
  await until(async () => {
    for (const y of [300, 310]) await display.xdotool("mousemove", 600, y, "click", 1);
    return desktop.opened().length > 0;
  });
  expect(desktop.opened()[0]).toBe("https://example.com/");
  await display.screenshot("native");

  const pid = await display.xdotool("getwindowpid", window);
  expect(readFileSync(`/proc/${pid}/cmdline`, "utf8")).toEndWith("\0--window\0");
  expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toContain("API_KEY");
  expect(await user.mori()).toMatchObject({ code: 0, stdout: "Mori is running already.\n" });
  expect(await display.windows()).toEqual([window]);

  display.close(window);
  expect((await done).code).toBe(0);
  expect(isGone(pid)).toBe(true);
});

async function closeOnRunningWork(script) {
  const opened = await openWindow(script);
  await opened.say("Take your time");
  opened.display.close(opened.window);
  await until(async () => (await opened.display.windows()).length === 0);
  return { ...opened, window: await opened.display.drawn() };
}

native(
  "a window that is closed on running work comes back to ask, and a second close stops it and says so",
  async () => {
    const { user, desktop, display, window, done } = await closeOnRunningWork([{ text: "Thinking", hang: true }]);
    await display.screenshot("native-closing");
    display.close(window);
    expect((await done).code).toBe(0);
    expect(desktop.notified().flat()).toContain("Mori stopped its running work");
    expect(JSON.stringify(user.engine().host.db.all("SELECT data FROM entries"))).toContain(
      "closed before this was finished",
    );
  },
);

native("running work can finish after the window has closed", async () => {
  const reply = tap();
  const { user, desktop, display, done } = await closeOnRunningWork([
    { text: reply.text, ...call("write_file", { path: "late.txt", content: "late" }) },
    "Done.",
  ]);
  await display.xdotool("key", "Tab", "Tab", "Tab", "Return");
  await until(async () => (await display.windows()).length === 0);
  reply.write("Now.");
  reply.end();
  expect((await done).code).toBe(0);
  expect(user.read("late.txt")).toBe("late");
  expect(desktop.notified()).toEqual([["Take your time", expect.stringMatching(/^Finished/)]]);
});

native("the window goes past a proxy that the environment names, and outlasts a new token", async () => {
  const proxy = startProvider([]);
  const env = { http_proxy: proxy.url, HTTP_PROXY: proxy.url, MORI_TOKEN: "test-token-0123456789" };
  const { user, display, window } = await openWindow([], true, env);
  const pid = await display.xdotool("getwindowpid", window);
  const port = Number.parseInt(readdirSync(join(user.data, "running"))[0], 10);
  await fetch(`http://127.0.0.1:${port}/api/token`, {
    method: "POST",
    headers: { authorization: `Bearer ${env.MORI_TOKEN}` },
  });
  await until(() => isGone(pid));
  await display.drawn();
  expect(proxy.visits).toEqual([]);
});

native("the window does not outlive an engine that is killed", async () => {
  const { display, window, child } = await openWindow([]);
  const pid = await display.xdotool("getwindowpid", window);
  child.kill("SIGKILL");
  expect(await until(() => isGone(pid))).toBe(true);
});

native("a start from an icon shows why it failed", async () => {
  const user = newUser();
  user.write(join(user.data, "settings.json"), "{ broken");
  const display = await startDisplay(user);
  const { done } = user.start(["--port", "0"]);
  const window = await display.drawn();
  await display.screenshot("native-trouble");
  display.close(window);
  expect((await done).code).toBe(1);
});
