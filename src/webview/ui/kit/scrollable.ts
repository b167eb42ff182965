/** A `ref` for what may scroll: WebKit lets the keyboard scroll only what can take the focus. */
export function scrollable(element: HTMLElement): void {
  element.tabIndex = 0;
}
