// The Command Deck: which conversations are open side by side, and which of them has the focus.
import { createSignal, flush } from "solid-js";
import { attempt, toast } from "../kit/toast.tsx";
import { saveSettings } from "./settings.ts";
import { show } from "./view.ts";

export const MOST_PANES = 6;

export interface Pane {
  /** Lasts while the pane shows one conversation, from before its first message. */
  key: number;
  /** "" until a new conversation is made. */
  session: string;
  /** The entry to open at, in place of the end. */
  entry?: number;
}

let keys = 0;
const [panes, setPanes] = createSignal<Pane[]>([]);
const [focusedKey, focusPane] = createSignal(0);

export { focusPane, panes };

export function focusedPane(): Pane | undefined {
  return panes().find(({ key }) => key === focusedKey()) ?? panes()[0];
}

export function restoreDeck(sessions: string[]): void {
  setPanes((sessions.length > 0 ? sessions : [""]).map((session) => ({ key: ++keys, session })));
}

let saving: Promise<unknown> = Promise.resolve();

function arrange(next: Pane[]): void {
  setPanes(next);
  flush();
  saving = saving.then(() => attempt(() => saveSettings({ deck: next.map(({ session }) => session) })));
}

/** Shows a conversation in the focused pane, or `beside` the others. With no id, a new conversation. */
export function openConversation(
  session = "",
  { beside = false, entry }: { beside?: boolean; entry?: number } = {},
): void {
  show("");
  const open = session ? panes().find((pane) => pane.session === session) : undefined;
  const pane = open && !entry ? open : { key: ++keys, session, entry };
  const replaced = open ?? (beside ? undefined : focusedPane());
  if (!replaced && panes().length >= MOST_PANES) {
    toast("The deck holds six panes. Close one first.", "danger");
    return;
  }
  focusPane(pane.key);
  arrange(replaced ? panes().map((old) => (old === replaced ? pane : old)) : [...panes(), pane]);
}

/** Gives a new pane the conversation that its first message made. */
export function bindPane(key: number, session: string): void {
  arrange(panes().map((pane) => (pane.key === key ? { key, session } : pane)));
}

export function closePane(key: number): void {
  const left = panes().filter((pane) => pane.key !== key);
  arrange(left.length > 0 ? left : [{ key: ++keys, session: "" }]);
}
