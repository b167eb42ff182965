// macOS, through screencapture, sips, pbcopy and one fixed script for osascript, which gets its request as JSON.
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import type { Box, Driver, Input, Size } from "./driver.ts";
import { type Command, runTool } from "./tool.ts";

const SCRIPT = `
ObjC.import("Cocoa");
ObjC.import("ApplicationServices");
ObjC.bindFunction("CGPreflightScreenCaptureAccess", ["bool", []]);
const events = Application("System Events");
const pointer = () => $.CGEventGetLocation($.CGEventCreate(null));
const listed = () => ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo(17, 0)));
const ordinary = () => listed().filter((each) => each.kCGWindowLayer === 0);
const named = (each) => each && {
  id: String(each.kCGWindowNumber), title: each.kCGWindowName || "", app: each.kCGWindowOwnerName || "", pid: each.kCGWindowOwnerPID,
};
const requests = {
  size: () => $.CGDisplayBounds($.CGMainDisplayID()).size,
  pointer,
  underPointer() {
    const { x, y } = pointer();
    const holds = (box) => x >= box.X && x < box.X + box.Width && y >= box.Y && y < box.Y + box.Height;
    const solid = (each) => each.kCGWindowAlpha > 0 && !["Dock", "Window Server"].includes(each.kCGWindowOwnerName);
    return named(listed().find((each) => solid(each) && holds(each.kCGWindowBounds)));
  },
  focused() {
    const front = $.NSWorkspace.sharedWorkspace.frontmostApplication;
    const own = ordinary().filter((each) => each.kCGWindowOwnerPID === front.processIdentifier);
    return named(own.find((each) => each.kCGWindowName) || own[0]) ||
      { id: "app" + front.processIdentifier, title: "", app: front.localizedName.js, pid: front.processIdentifier };
  },
  windows: () => ordinary().map(named).filter((each) => each.title),
  focus({ pid, title }) {
    const process = events.processes.whose({ unixId: pid })[0];
    process.frontmost = true;
    const window = process.windows().find((each) => each.name() === title);
    if (window) window.actions.byName("AXRaise").perform();
  },
  type: (text) => void events.keystroke(text),
  send(steps) {
    for (const step of steps) {
      if (step.character) events.keystroke(step.character, { using: step.using });
      else {
        const event = step.wheel ? $.CGEventCreateScrollWheelEvent2(null, 1, 2, step.wheel[0], step.wheel[1], 0)
          : step.mouse ? $.CGEventCreateMouseEvent(null, step.mouse, step.at || pointer(), step.button)
          : $.CGEventCreateKeyboardEvent(null, step.code, step.down);
        if (step.count) $.CGEventSetIntegerValueField(event, 1, step.count);
        $.CGEventSetFlags(event, $.CGEventGetFlags(event) & ~0x1e0000 | step.flags);
        $.CGEventPost(0, event);
      }
      delay(0.015);
    }
  },
};
function run() {
  const bytes = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile;
  const { name, value } = JSON.parse($.NSString.alloc.initWithDataEncoding(bytes, $.NSUTF8StringEncoding).js);
  if (!$.CGPreflightScreenCaptureAccess()) return JSON.stringify({ denied: "Screen Recording" });
  if (["focus", "type", "send"].includes(name) && !$.AXIsProcessTrusted()) return JSON.stringify({ denied: "Accessibility" });
  return JSON.stringify({ result: requests[name](value) });
}`;

const MODIFIERS: Record<string, { flag: number; using: string; code: number }> = {
  shift: { flag: 0x20000, using: "shift down", code: 56 },
  ctrl: { flag: 0x40000, using: "control down", code: 59 },
  alt: { flag: 0x80000, using: "option down", code: 58 },
  super: { flag: 0x100000, using: "command down", code: 55 },
};
const CODES: Record<string, number> = {
  ...{ Return: 36, Tab: 48, space: 49, BackSpace: 51, Escape: 53, Delete: 117, Home: 115, End: 119 },
  ...{ Page_Up: 116, Page_Down: 121, Left: 123, Right: 124, Down: 125, Up: 126 },
  ...Object.fromEntries([122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111].map((code, i) => [`F${i + 1}`, code])),
};
/** Quartz's number for the button, and its types of event. */
const BUTTONS = {
  left: { button: 0, down: 1, up: 2 },
  right: { button: 1, down: 3, up: 4 },
  middle: { button: 2, down: 25, up: 26 },
};
const [MOVED, DRAGGED] = [5, 6];
const WHEEL = { up: [3, 0], down: [-3, 0], left: [0, 3], right: [0, -3] };

export function macRequest(name: string, value?: unknown): Command {
  return { program: "osascript", args: ["-l", "JavaScript", "-e", SCRIPT], stdin: JSON.stringify({ name, value }) };
}

/** A character's key code depends on the keyboard's layout, so characters go through System Events, which knows it. */
export function macEvents(inputs: Input[]): object[] {
  const held = new Set<(typeof MODIFIERS)[string]>();
  const flags = (): number => [...held].reduce((sum, { flag }) => sum + flag, 0);
  let dragging = false;
  return inputs.flatMap((input): object[] => {
    if ("move" in input) return [{ mouse: dragging ? DRAGGED : MOVED, at: input.move, button: 0, flags: flags() }];
    if ("wheel" in input) return [{ wheel: WHEEL[input.wheel].map((lines) => lines * input.amount), flags: flags() }];
    if ("button" in input) {
      const { button, down, up } = BUTTONS[input.button];
      dragging = input.down;
      return [{ mouse: input.down ? down : up, button, count: input.count, flags: flags() }];
    }
    const { key, down } = input;
    if (key.length === 1) return down ? [{ character: key, using: [...held].map(({ using }) => using) }] : [];
    const modifier = MODIFIERS[key];
    if (modifier) held[down ? "add" : "delete"](modifier);
    const code = modifier?.code ?? CODES[key];
    if (code === undefined) throw new Failure(`A Mac has no ${key} key.`);
    return [{ code, down, flags: flags() }];
  });
}

export function macCapture({ x, y, width, height }: Box, size: Size, format: string, folder: string): Command[] {
  const [taken, scaled] = [join(folder, "taken.png"), join(folder, `scaled.${format}`)];
  const resize = ["--resampleHeightWidth", `${size.height}`, `${size.width}`];
  return [
    { program: "screencapture", args: ["-x", "-t", "png", "-R", `${x},${y},${width},${height}`, taken] },
    { program: "sips", args: [...resize, "--setProperty", "format", format, taken, "--out", scaled] },
  ];
}

export function macDriver(host: Host, signal: AbortSignal): Driver {
  const allow = (permission: string): Failure =>
    new Failure(
      `macOS does not let Mori do that yet. In System Settings, under Privacy & Security, turn on ${permission} for Mori or for the terminal that starts it, then start Mori again.`,
    );
  async function request<T>(name: string, value?: unknown): Promise<T> {
    const stop = name === "send" || name === "type" ? undefined : signal;
    const printed = await runTool(host, macRequest(name, value), stop).catch((error: Error) => {
      throw /-1743/.test(error.message) ? allow("Automation of System Events") : error;
    });
    const { denied, result } = JSON.parse(`${printed}`);
    if (denied) throw allow(denied);
    return result;
  }
  const env = { LC_ALL: "en_US.UTF-8" };
  return {
    burst: 40,
    size: () => request("size"),
    async capture(region, size, format) {
      const folder = await mkdtemp(join(host.temp, "mori-screen-"));
      try {
        for (const command of macCapture(region, size, format, folder)) await runTool(host, command, signal);
        return await readFile(join(folder, `scaled.${format}`));
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
    pointer: () => request("pointer"),
    underPointer: () => request("underPointer"),
    focused: () => request("focused"),
    windows: () => request("windows"),
    focus: (window) => request("focus", window),
    async ancestors() {
      const table = `${await runTool(host, { program: "ps", args: ["-Ao", "pid=,ppid="] }, signal)}`;
      const parents = new Map([...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), parent]));
      const pids: number[] = [];
      for (let pid = process.ppid; pid > 1; pid = Number(parents.get(pid))) pids.push(pid);
      return pids;
    },
    send: (inputs) => request("send", macEvents(inputs)),
    async type(text) {
      // System Events types "a" for a character that the layout lacks.
      if (/[^\t\n -~]/.test(text))
        throw new Failure("On macOS only ASCII can be typed. Use write_clipboard for the rest, and press cmd+v.");
      await request("type", text.replaceAll("\n", "\r"));
    },
    readClipboard: async () => `${await runTool(host, { program: "pbpaste", args: [], env }, signal)}`,
    writeClipboard: async (stdin) => void (await runTool(host, { program: "pbcopy", args: [], stdin, env }, signal)),
  };
}
