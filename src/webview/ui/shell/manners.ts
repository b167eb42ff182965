// What the page owes to the desktop around it.
import { createEffect, createMemo } from "solid-js";
import { api, signedOut } from "../api/client.ts";
import { onEvent } from "../api/events.ts";
import { nativeWindow } from "../api/native.ts";
import { focusPane, openConversation, panes } from "../state/deck.ts";
import { storedSettings } from "../state/settings.ts";
import { setDrawer, setSearching, show, view } from "../state/view.ts";
import { toggleSidebar } from "./sidebar.tsx";

const ATTENTION_RENEWED_MS = 15_000;

/** With Ctrl, or Command. */
const SHORTCUTS: Record<string, () => void> = {
  k: () => setSearching(true),
  b: toggleSidebar,
  ",": () => show("settings"),
  "\\": () => openConversation("", { beside: true }),
  "shift o": () => openConversation(),
};

export function keepManners(): void {
  createEffect(
    () => storedSettings()?.theme,
    (theme) => document.documentElement.setAttribute("data-theme", theme ?? "system"),
  );
  createEffect(
    () => nativeWindow !== undefined && storedSettings()?.softwareRendering === true,
    (still) => void document.documentElement.toggleAttribute("data-still", still),
  );
  createEffect(signedOut, (out) => void (out && nativeWindow?.("signed-out")));
  onEvent((event) => event.type === "changed" && event.topic === "window" && nativeWindow?.("raise"));
  addEventListener("keydown", press);
  // A file or a link that is dropped beside a pane would take the page's place.
  for (const type of ["dragover", "drop"] as const)
    addEventListener(type, (event) => {
      const intoField = event.target instanceof HTMLTextAreaElement || event.target instanceof HTMLInputElement;
      if (!intoField) event.preventDefault();
    });
  reportAttention();
}

function press(event: KeyboardEvent): void {
  if (event.key === "Escape") setDrawer(false);
  if (document.querySelector("dialog[open]")) return;
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  const shortcut = (ctrlKey || metaKey) && !altKey && SHORTCUTS[`${shiftKey ? "shift " : ""}${key.toLowerCase()}`];
  const pane = (ctrlKey || metaKey || altKey) && /^[1-6]$/.test(key) && panes()[Number(key) - 1];
  if (!shortcut && !pane) return;
  event.preventDefault();
  if (shortcut) shortcut();
  if (!pane) return;
  show("");
  focusPane(pane.key);
}

/** The engine raises no notification for a conversation that the person is looking at. */
function reportAttention(): void {
  const shown = createMemo(() => (view() === "" ? panes().map(({ session }) => session) : []));
  const report = (): void => {
    if (!signedOut()) api("PUT", "/attention", { sessions: document.hasFocus() ? shown() : [] }).catch(() => {});
  };
  createEffect(shown, report);
  addEventListener("focus", report);
  addEventListener("blur", report);
  setInterval(() => document.hasFocus() && report(), ATTENTION_RENEWED_MS);
}
