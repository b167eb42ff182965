import { createSignal } from "solid-js";

const read = (): string => (location.hash.startsWith("#/") ? location.hash.slice(2) : "");

/** The screen that is shown, such as "board" or "settings/limits"; "" is the conversations. */
const [view, setView] = createSignal(read());

export { view };

addEventListener("hashchange", () => {
  // A fresh address from the terminal was pasted into this tab.
  if (location.hash.startsWith("#code=")) location.reload();
  else setView(read());
});

export function show(next: string): void {
  location.hash = `/${next}`;
  setView(next);
}
