// Linux, through xdotool, ImageMagick's import, xprop, xwininfo and xclip.
import { spawn } from "node:child_process";
import { readFile, readlink } from "node:fs/promises";
import { Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { childEnvironment } from "../../../host/processes.ts";
import type { Driver, Input, Window } from "./driver.ts";
import { runTool, ToolError } from "./tool.ts";

export const PACKAGES: Record<string, string> = {
  xdotool: "xdotool",
  import: "imagemagick",
  xprop: "x11-utils",
  xwininfo: "x11-utils",
  xclip: "xclip",
};
const BUTTONS = { left: "1", middle: "2", right: "3" };
const WHEEL = { up: "4", down: "5", left: "6", right: "7" };
/** The focus of an X server with no window manager follows the pointer. */
const POINTER_ROOT = 1;

export function x11Driver(host: Host, signal: AbortSignal): Driver {
  const { DISPLAY, WAYLAND_DISPLAY, XDG_SESSION_TYPE } = host.env;
  if (WAYLAND_DISPLAY || XDG_SESSION_TYPE === "wayland") {
    throw new Failure(
      "This is a Wayland session, which lets no program see or work the others' windows. Log in to an X11 (Xorg) session to let Mori use the screen.",
    );
  }
  if (!DISPLAY) throw new Failure("There is no screen here: DISPLAY is not set. Start Mori inside a desktop session.");

  async function run(program: string, args: string[], stop?: AbortSignal, stdin?: string): Promise<Buffer> {
    try {
      return await runTool(host, { program, args, stdin, env: { LC_ALL: "C.UTF-8" } }, stop);
    } catch (error) {
      const { message } = error as Error;
      if (/not installed/.test(message)) throw missing(program);
      if (/open (display|X server)|Authorization required/i.test(message))
        throw new Failure(`The display ${DISPLAY} cannot be opened. Start Mori inside your desktop session.`);
      throw error;
    }
  }
  const read = async (program: string, ...args: string[]): Promise<string> => `${await run(program, args, signal)}`;
  /** A window may close at any moment, and a search may find none. */
  const peek = (program: string, ...args: string[]): Promise<string> =>
    read(program, ...args).catch((error) => (error instanceof ToolError ? "" : Promise.reject(error)));

  /** The focus is often on a nameless child of the window that a person would name. */
  async function describe(id: number): Promise<Window | undefined> {
    const properties = await peek("xprop", "-id", `${id}`, "_NET_WM_NAME", "WM_NAME", "WM_CLASS", "_NET_WM_PID");
    const window = parseWindow(id, properties);
    if (window.title || window.app)
      return { ...window, program: await readlink(`/proc/${window.pid}/exe`).catch(() => undefined) };
    const family = await peek("xwininfo", "-children", "-id", `${id}`);
    const [, parent, isRoot] = /Parent window id: (0x\w+)( \(the root)?/.exec(family) ?? [];
    return !Number(parent) ? undefined : isRoot ? window : describe(Number(parent));
  }

  async function locate(): Promise<number[]> {
    return ((await read("xdotool", "getmouselocation")).match(/\d+/g) ?? []).map(Number);
  }

  /** xdotool may give the window manager's frame, which has the named window somewhere inside it. */
  async function underPointer(): Promise<Window | undefined> {
    const window = await describe((await locate())[3] ?? 0);
    if (!window || window.title) return window;
    const inner = /^ +(0x\w+) "/m.exec(await peek("xwininfo", "-tree", "-id", window.id))?.[1];
    return inner ? describe(Number(inner)) : window;
  }

  return {
    burst: 24,
    async size() {
      // xdotool would give the first monitor alone.
      const [, width, height] = /Width: (\d+)\s+Height: (\d+)/.exec(await read("xwininfo", "-root")) ?? [];
      return { width: Number(width), height: Number(height) };
    },
    capture({ x, y, width, height }, size, format) {
      const scale = ["-filter", size.width < width ? "Triangle" : "Catrom", "-resize", `${size.width}x${size.height}!`];
      const encode = format === "bmp" ? ["-type", "TrueColor", "bmp3:-"] : ["-quality", "85", "jpeg:-"];
      const region = ["-window", "root", "-crop", `${width}x${height}+${x}+${y}`, "+repage"];
      return run("import", ["-silent", ...region, ...scale, ...encode], signal);
    },
    async pointer() {
      const [x = 0, y = 0] = await locate();
      return { x, y };
    },
    underPointer,
    async focused() {
      const id = Number(await read("xdotool", "getwindowfocus", "-f"));
      return (id > POINTER_ROOT && (await describe(id))) || underPointer();
    },
    async windows() {
      const managed = (await read("xprop", "-root", "_NET_CLIENT_LIST")).match(/0x\w+/g);
      const ids = managed ?? (await peek("xdotool", "search", "--onlyvisible", "--name", ".")).match(/\d+/g) ?? [];
      const windows = await Promise.all(ids.map((id) => describe(Number(id))));
      return windows.flatMap((window) => (window?.title ? [window] : []));
    },
    async focus({ id }) {
      const managed = /_NET_ACTIVE_WINDOW/.test(await read("xprop", "-root", "_NET_SUPPORTED"));
      await peek("xdotool", ...(managed ? ["windowactivate", id] : ["windowraise", id, "windowfocus", id]));
    },
    async ancestors() {
      const pids: number[] = [];
      for (let pid = process.ppid; pid > 1; ) {
        pids.push(pid);
        pid = Number(/^PPid:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/status`, "utf8").catch(() => ""))?.[1]);
      }
      return pids;
    },
    send: async (inputs) => void (await run("xdotool", inputs.flatMap(xdotoolArguments))),
    async type(text) {
      // For a character that the layout lacks, xdotool borrows a key, and the program must read it before it goes back.
      for (const [part, foreign] of text.matchAll(/[\t -~]+|(.)/gsu)) {
        signal.throwIfAborted();
        // It would type a line break as Linefeed, which few programs know.
        if (part === "\n") await run("xdotool", ["key", "Return"]);
        else await run("xdotool", ["type", "--delay", foreign ? "300" : "12", "--file", "-"], undefined, part);
      }
    },
    readClipboard: () => peek("xclip", "-selection", "clipboard", "-out"),
    writeClipboard: (text) => offer(host, text),
  };
}

function missing(program: string): Failure {
  return new Failure(`This needs ${program}. Install the package ${PACKAGES[program]}, and try again.`);
}

function xdotoolArguments(input: Input): string[] {
  if ("move" in input) return ["mousemove", `${input.move.x}`, `${input.move.y}`, "sleep", "0.01"];
  if ("button" in input) return [input.down ? "mousedown" : "mouseup", BUTTONS[input.button]];
  if ("wheel" in input) return ["click", "--repeat", `${input.amount}`, "--delay", "5", WHEEL[input.wheel]];
  // As a number, no character can be taken for an option or a separator.
  const keysym = /^[^a-z\d]$/.test(input.key) ? `U${input.key.charCodeAt(0).toString(16).padStart(4, "0")}` : input.key;
  return [input.down ? "keydown" : "keyup", keysym];
}

function parseWindow(id: number, properties: string): Window {
  const value = (name: string): string => new RegExp(`^${name}\\(\\w+\\) = (.*)`, "m").exec(properties)?.[1] ?? "";
  const text = (quoted: string): string => quoted.slice(1, -1).replace(/\\(["\\])/g, "$1");
  return {
    id: `${id}`,
    title: text(value("_NET_WM_NAME") || value("WM_NAME")),
    app: text(value("WM_CLASS").split(", ").at(-1) ?? ""),
    pid: Number(value("_NET_WM_PID")) || undefined,
  };
}

/** An X11 clipboard lasts only as long as the program that offers it, so this one child is left to outlive Mori. */
function offer(host: Host, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn("xclip", ["-selection", "clipboard", "-in"], {
      env: childEnvironment(host),
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
    child.on("error", () => reject(missing("xclip")));
    child.on("exit", (code) => (code === 0 ? resolve() : reject(new Failure("xclip could not open the display."))));
    child.stdin.on("error", () => {}).end(text);
  });
}
