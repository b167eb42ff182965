import { describe, expect, test } from "bun:test";
import { until } from "../support/cleanup.ts";
import { FORMATS, userWith } from "../support/provider.ts";
import { DENO, MORI, newUser } from "../support/user.ts";
import { hasDesk, startDesk } from "./desk.ts";

const YES = { approved: true };
const sizeOf = async ({ data }) => {
  const { width, height } = await new Bun.Image(Buffer.from(data, "base64")).metadata();
  return [width, height];
};

async function atDesk({ level = "ask", answer = YES, ...options } = {}) {
  const user = newUser({ settings: { level } });
  const desk = await startDesk(user, options);
  const scope = user.scope({ answer });
  return {
    user,
    desk,
    scope,
    step: (action, input, signal) => user.act("computer", { action, ...input }, scope, signal),
  };
}

describe.skipIf(!hasDesk)("the screen", () => {
  test("is shrunk for the model, and the mouse lands where the model pointed", async () => {
    const { desk, scope, step } = await atDesk();
    const recorder = await desk.recorder();
    const shot = await step("screenshot");
    expect(shot).toMatchObject({ status: "done", outside: "the screen", fleeting: "screenshot" });
    expect(await sizeOf(shot.images[0])).toEqual([1365, 768]);
    expect(await sizeOf((await step("zoom", { region: [0, 0, 400, 200] })).images[0])).toEqual([1516, 758]);

    await step("double_click", { coordinate: [800, 400], text: "Shift" });
    await step("scroll", { coordinate: [900, 500], scroll_direction: "down", scroll_amount: 1 });
    await step("left_mouse_down");
    await step("mouse_move", { coordinate: [1000, 560] });
    expect((await step("cursor_position")).text).toContain("(1000, 560)");
    expect(recorder.events()).not.toContain("ButtonPress 1 1688,938");
    await step("left_mouse_up");
    await until(() => recorder.events().length === 10);
    const click = ["ButtonPress 1 1501,750", "ButtonRelease 1 1501,750"];
    expect(recorder.events()).toEqual([
      ...["KeyPress Shift_L", ...click, ...click, "KeyRelease Shift_L"],
      ...["ButtonPress 5 1688,938", "ButtonRelease 5 1688,938", "ButtonPress 1 1688,938", "ButtonRelease 1 1876,1050"],
    ]);
    expect(scope.asked.map(({ title }) => title)).toEqual([
      'Double-click (800, 400) in "Recorder", holding shift',
      'Drag from (900, 500) in "Recorder" to (1000, 560) in "Recorder"',
    ]);
    expect(scope.asked[0].picture.mark).toEqual([0.5, expect.closeTo(0.5, 1)]);
    expect((await step("left_click", { coordinate: [1365, 5] })).text).toContain("outside the screenshot");
  });

  test.each([false, true])("typed text arrives as it is (no window manager: %p)", async (bare) => {
    const { desk, scope, step } = await atDesk({ bare });
    const notes = await desk.typewriter("Notes", { app: "Chat" });
    const text = `--help "$(touch x)" \`id\` 'é' 日本語 \\n; exec\tend\n`;
    expect((await step("type", { text })).text).toContain(`Typed in "Notes" (Chat).`);
    await step("key", { text: "shift+a minus plus Enter", repeat: 2 });
    await until(() => notes.typed().split("\n").length === 4);
    expect(notes.typed()).toBe(`${text}A-+\nA-+\n`);
    expect(scope.asked[0].detail).toBe(text);
    expect((await step("key", { text: "a exec" })).text).toContain('no key named "exec"');
  });

  test("a step goes to its window although approving it brought Mori's to the front", async () => {
    let mori: { id: string; typed(): string };
    const { desk, step } = await atDesk({ answer: () => desk.focus(mori.id).then(() => YES) });
    mori = await desk.typewriter("Mori", { app: "Webview", geometry: "300x90+0+0" });
    const recorder = await desk.recorder();
    expect((await step("left_click", { coordinate: [600, 300] })).status).toBe("done");
    expect((await step("type", { text: "\n" })).status).toBe("done");
    await until(() => recorder.events().length === 4);
    expect(recorder.events()[2]).toBe("KeyPress Return");
    expect(mori.typed()).toBe("");
  });

  test("an approval is void once something else is at the spot", async () => {
    const { desk, step } = await atDesk({
      answer: () => desk.run("xdotool", "set_window", "--name", "Other", recorder.id).then(() => YES),
    });
    const recorder = await desk.recorder();
    expect((await step("left_click", { coordinate: [600, 300] })).text).toContain("The screen changed");
    expect(recorder.events()).toEqual([]);
  });

  test.each(["Mori", "Mori - Chromium"])("the window %p takes no input, even in Full Auto", async (title) => {
    const { desk, scope, step } = await atDesk({ level: "auto" });
    const mori = await desk.typewriter(title, { app: "Webview" });
    const coordinate = mori.at(0.5, 0.5);
    for (const [action, input] of [
      ["left_click", { coordinate }],
      ["scroll", { coordinate, scroll_direction: "up" }],
      ["left_click_drag", { start_coordinate: [1000, 700], coordinate }],
      ["type", { text: "buy" }],
      ["key", { text: "Return" }],
    ])
      expect((await step(action, input)).status).toBe("blocked");
    expect([mori.typed(), scope.asked]).toEqual(["", []]);
  });

  test("keys stop when one of them brings up Mori's window", async () => {
    const { desk, step } = await atDesk();
    const mori = await desk.typewriter("Mori", { app: "Webview" });
    await desk.recorder();
    expect((await step("key", { text: `alt+Tab ${"Left ".repeat(20)} y` })).status).toBe("blocked");
    expect(mori.typed()).not.toContain("y");
  });

  test("in Full Auto a terminal asks, and the shell's refusals hold in it", async () => {
    const { desk, scope, step } = await atDesk({ level: "auto", answer: { approved: false } });
    const terminal = await desk.typewriter("Shell");
    expect((await step("type", { text: "echo hi" })).status).toBe("declined");
    expect((await step("key", { text: "ctrl+v" })).status).toBe("declined");
    expect((await step("middle_click", { coordinate: terminal.at(0.5, 0.5) })).status).toBe("declined");
    expect((await step("type", { text: "rm -rf /" })).status).toBe("blocked");
    expect(scope.asked.map(({ effects }) => effects)).toEqual(Array(3).fill(["control", "exec"]));
    expect(terminal.typed()).toBe("");
  });

  test("Stop lets go of a held key, and ends typing", async () => {
    const { desk, step } = await atDesk();
    const recorder = await desk.recorder();
    for (const [action, input, first] of [
      ["hold_key", { text: "ctrl+k", duration: 300 }, "KeyPress k"],
      ["type", { text: "x".repeat(10_000) }, "KeyPress x"],
    ]) {
      const stop = new AbortController();
      const result = step(action, input, stop.signal);
      await until(() => recorder.events().includes(first));
      stop.abort();
      expect((await result).text).toContain("Stopped by the user");
    }
    const count = (kind) => recorder.events().filter((event) => event.startsWith(kind)).length;
    await until(() => count("KeyPress") === count("KeyRelease"));
    expect(recorder.events()).toContain("KeyRelease Control_L");
    expect(count("KeyPress x")).toBeLessThan(1000);
  });

  test("is closed in Safe", async () => {
    const { step } = await atDesk({ level: "safe", bare: true });
    expect((await step("screenshot")).status).toBe("blocked");
  });
});

describe.skipIf(!hasDesk)("through the command", () => {
  const caller = (format) => (action, input) =>
    format === "anthropic"
      ? { name: action, toolset: "computer", input }
      : { name: "computer", input: { action, ...input } };

  test.each(FORMATS)("a model drives a program in the %s format", async (format) => {
    const call = caller(format);
    const user = userWith(
      [
        { calls: [call("screenshot")] },
        () => ({
          calls: [
            call("left_click", { coordinate: notes.at(0.5, 0.5) }),
            call("type", { text: "Hello" }),
            call("screenshot"),
          ],
        }),
        { calls: [call("left_click", { coordinate: [9000, 1] }), call("type", { text: "never" })] },
        "It shows Hello.",
      ],
      { format, settings: { level: "auto" } },
    );
    const desk = await startDesk(user);
    const notes = await desk.typewriter("Notes", { app: "Chat" });
    await desk.recorder();
    const { stdout } = await user.mori("run", "Use the computer to write Hello in Notes");
    expect(stdout).toContain("It shows Hello.");
    expect(notes.typed()).toBe("Hello");
    const { requests, rejected } = user.provider;
    expect(rejected).toEqual([]);
    expect(requests[0].raw.includes("computer_toolset_20260801")).toBe(format === "anthropic");
    expect(requests[1].raw).toContain("image/jpeg");
    expect(requests[1].lastText).toContain('<outside source="the screen">');
    expect(requests[3].lastText).toContain("Not executed");
  });

  test("the tool loop hands a job to the screen, where a click waits for approval", async () => {
    const call = caller("anthropic");
    const user = userWith([
      { calls: [{ name: "find_tools", input: { query: "control the screen" } }] },
      { calls: [{ name: "use_tool", input: { name: "computer_task", input: { task: "Click the recorder" } } }] },
      { calls: [call("left_click", { coordinate: [800, 400] })] },
      "I was not allowed.",
      "It needs your approval.",
    ]);
    const recorder = await (await startDesk(user)).recorder();
    await user.mori("run", "List my files and then start a recording");
    const { requests } = user.provider;
    expect(requests[1].lastText).toContain("computer_task:");
    expect(requests[2].raw).toContain("computer_toolset_20260801");
    expect(requests[3].lastText).toContain("needs the user's approval");
    expect(recorder.events()).toEqual([]);
  });

  test.each([
    ["Bun", undefined],
    ["Deno", DENO],
  ])("a button is read and held under %s", async (_, command) => {
    const user = newUser({ command, settings: { level: "auto" } });
    const desk = await startDesk(user, { width: 1920, height: 1080 });
    const dialog = await desk.open(
      "Mail",
      "xmessage",
      "-title",
      "Mail",
      "-fn",
      "9x15",
      "-buttons",
      "Delete",
      "-print",
      "",
    );
    const input = { action: "left_click", coordinate: dialog.at(0.45, 0.75) };
    const refused = await user.do("computer", input);
    expect(refused.stdout + refused.stderr).toContain("it deletes something");
    expect((await user.do("computer", input, "--yes")).stdout).toContain('Click "Delete"');
    await until(() => dialog.output === "Delete\n");
  });

  test.each(["SIGINT", "SIGTERM"])("%s leaves no key held", async (signal) => {
    const user = newUser();
    const recorder = await (await startDesk(user)).recorder();
    const { child, done } = user.start([
      "do",
      "--yes",
      "computer",
      '{"action":"hold_key","text":"shift","duration":300}',
    ]);
    await until(() => recorder.events().includes("KeyPress Shift_L"));
    child.kill(signal);
    await done;
    await until(() => recorder.events().includes("KeyRelease Shift_L"));
  });

  test("the terminal that Mori runs in takes no input", async () => {
    const user = newUser();
    const desk = await startDesk(user);
    const script = 'until [ -e go ]; do sleep 0.05; done; "$@" > said 2>&1; touch ended; sleep 60';
    const typing = ["do", "--yes", "computer", '{"action": "type", "text": "y"}'];
    await desk.open("Shell", "xterm", "-T", "Shell", "-e", "sh", "-c", script, "sh", ...MORI, ...typing);
    user.write("go", "");
    await until(() => user.exists("ended"));
    expect(user.read("said")).toContain("the terminal that it runs in");
  });
});

test.skipIf(process.platform !== "linux").each([
  [{ WAYLAND_DISPLAY: "wayland-test" }, "Wayland session"],
  [{}, "DISPLAY is not set"],
  [{ DISPLAY: "/nowhere:0", PATH: "/nowhere" }, "x11-utils"],
])("says what is in the way with %p", async (env, cause) => {
  const user = userWith([], { env });
  const { stdout, stderr } = await user.do("computer", { action: "screenshot" });
  expect(stdout + stderr).toContain(cause);
  expect((await user.mori("doctor")).stdout).toMatch(new RegExp(`✗ Screen: .*${cause}`));
});
