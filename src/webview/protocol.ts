/** What a window is to show. It arrives on the window's standard input, since arguments are open to every user. */
export type Content = { url: string } | { html: string };

/** What the page tells the native window that it is in. The window passes all but `raise` on to its parent. */
export type PageSignal =
  | "painted"
  | "raise"
  | "signed-out"
  /** The answers to "Mori is still working". */
  | "stay"
  | "finish"
  | "quit";

/** The window's exit status where the system has no webview or no display. */
export const NO_WEBVIEW = 3;
