// Starts the native window as a child process, and makes sure that it shows something.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { type Desktop, desktopEnv } from "../host/opener.ts";
import { isBun, selfCommand } from "../host/runtime/runtime.ts";
import { type Content, NO_WEBVIEW, type PageSignal } from "./protocol.ts";

const PAINT_MS = 20_000;

/** After these WebKitGTK may go on running its page, but nothing of it reaches the screen. */
const GRAPHICS_ERROR =
  /Failed to create GBM buffer|Could not create (default|GBM) EGL display|DRM_IOCTL_MODE_CREATE_DUMB|Error 71 \(Protocol error\)/;

/** The page reaches only the engine, and its token must not pass through a proxy on the way. */
const NO_PROXY = { no_proxy: "127.0.0.1", NO_PROXY: "127.0.0.1" };

/** A page whose token was replaced gets a new window, but one that can never sign in must not flash for ever. */
const MOST_WINDOWS = 10;

const SOFTWARE_RENDERING = {
  WEBKIT_DISABLE_DMABUF_RENDERER: "1",
  WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  GSK_RENDERER: "cairo",
  WEBVIEW2_ADDITIONAL_BROWSER_ARGUMENTS: "--disable-gpu",
};

export interface WindowRequest extends Desktop {
  /** Called for each try, since an address works once. */
  content(): Content | Promise<Content>;
  software: boolean;
  /** Closes the window. */
  signal: AbortSignal;
  /** Software rendering has painted a window that was blank without it. */
  onMended?(): void;
  onStay?(): void;
  /** What runs the window, and how long it may take to paint. */
  command?: string[];
  paintMs?: number;
}

/** `none`: no window could be shown, so the browser must do. */
export type WindowEnd = "closed" | "finish" | "quit" | "none";

/** Shows a window until it ends. One that stays blank, or crashes before it paints, is tried again with software rendering. */
export async function showWindow(request: WindowRequest): Promise<WindowEnd> {
  if (!isBun) return "none";
  let { software } = request;
  for (let opened = 0; opened < MOST_WINDOWS; opened++) {
    if (request.signal.aborted) return "closed";
    const end = await runOnce(request, await request.content(), software);
    if (end === "signed-out") continue;
    if (end !== "blank") return end;
    if (software) break;
    software = true;
  }
  return "none";
}

function runOnce(
  request: WindowRequest,
  content: Content,
  software: boolean,
): Promise<WindowEnd | "blank" | "signed-out"> {
  const [program = "", ...args] = request.command ?? [...selfCommand(), "--window"];
  const env = { ...desktopEnv(request), ...NO_PROXY, ...(software && SOFTWARE_RENDERING) };
  const child = spawn(program, args, { env, signal: request.signal, killSignal: "SIGKILL" });
  let reason: Awaited<ReturnType<typeof runOnce>> | undefined;
  let painted = false;
  const end = (why: typeof reason): void => {
    reason ??= why;
    child.kill("SIGKILL");
  };
  const unpainted = setTimeout(end, request.paintMs ?? PAINT_MS, "blank");

  child.stdin.on("error", () => {});
  child.stdin.write(`${JSON.stringify(content)}\n`);
  createInterface(child.stderr).on("line", (line) => !software && GRAPHICS_ERROR.test(line) && end("blank"));
  createInterface(child.stdout).on("line", (line) => {
    const signal = line as PageSignal;
    if (signal === "finish" || signal === "quit" || signal === "signed-out") end(signal);
    if (signal === "stay") request.onStay?.();
    if (signal !== "painted") return;
    painted = true;
    clearTimeout(unpainted);
    if (software && !request.software) request.onMended?.();
  });

  return new Promise((resolve) => {
    const settle = (code: number | null, killed?: string | null): void => {
      clearTimeout(unpainted);
      const closed = code === 0 || painted || request.signal.aborted || /^SIG(TERM|INT|HUP|KILL)$/.test(killed ?? "");
      resolve(reason ?? (closed ? "closed" : code === NO_WEBVIEW ? "none" : "blank"));
    };
    child.on("exit", settle);
    child.on("error", () => settle(NO_WEBVIEW));
  });
}
