/** What the page tells the native window that it is in. */
export type PageSignal = "painted" | "raise" | "signed-out";
