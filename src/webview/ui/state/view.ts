import { createSignal } from "solid-js";

const read = (): string => (location.hash.startsWith("#/") ? location.hash.slice(2) : "");

/** The screen that is shown, such as "board" or "settings/limits"; "" is the conversations. */
const [view, setView] = createSignal(read());

/** Whether the sidebar lies over the page, in a window too narrow to hold it beside. */
export const [drawer, setDrawer] = createSignal(false);
export const [searching, setSearching] = createSignal(false);

export { view };

addEventListener("hashchange", () => {
  // A fresh address from the terminal was pasted into this tab.
  if (location.hash.startsWith("#code=")) location.reload();
  setView(read());
  setDrawer(false);
});

export function show(next: string): void {
  location.hash = `/${next}`;
  setView(next);
  setDrawer(false);
}
