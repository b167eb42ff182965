// `mori --window`: the native window. It blocks its thread, so it is a process of its own.
import { dlopen } from "bun:ffi";
import { writeSync } from "node:fs";
import { type Content, NO_WEBVIEW, type PageSignal } from "./protocol.ts";
import { raise } from "./raise.ts";

/** Passes on the first line of standard input, and ends the process when the parent has gone. */
const WATCH_PARENT = `for await (const line of console) postMessage(line); process.kill(process.pid, "SIGKILL");`;

/** A window that opens out of sight draws no frames, and is not at fault. */
const REPORT_PAINT = `addEventListener("load", () => {
  const report = () => moriWindow("painted");
  requestAnimationFrame(() => requestAnimationFrame(report));
  setTimeout(() => document.hidden && report(), 5000);
})`;

export async function runWindow(): Promise<number> {
  const watcher = new Worker(URL.createObjectURL(new Blob([WATCH_PARENT])));
  const given = new Promise<Content>((resolve) => {
    watcher.onmessage = ({ data }) => resolve(JSON.parse(data));
  });
  const library = await import("webview-bun").catch(() => undefined);
  const content = await given;
  // A desktop matches the window to mori.desktop, and so to its icon, by the program's name.
  if (library && process.platform === "linux")
    dlopen("libglib-2.0.so.0", { g_set_prgname: { args: ["ptr"] } }).symbols.g_set_prgname(Buffer.from("mori\0"));
  const size = "url" in content ? { width: 1200, height: 800 } : { width: 560, height: 300 };
  const view = library && new library.Webview(false, { ...size, hint: 0 });
  if (!view?.unsafeHandle) return NO_WEBVIEW;

  view.title = "Mori";
  view.bind("moriWindow", (signal: PageSignal) => {
    if (signal === "raise") raise(view.unsafeWindowHandle);
    else writeSync(1, `${signal}\n`);
    return null;
  });
  view.init(REPORT_PAINT);
  if ("url" in content) view.navigate(content.url);
  else view.setHTML(content.html);
  view.run();
  return 0;
}
