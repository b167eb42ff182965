import type { PageSignal } from "../../protocol.ts";

/** Tells the native window something. In a browser there is none. */
export const nativeWindow = (globalThis as { moriWindow?: (signal: PageSignal) => void }).moriWindow;
