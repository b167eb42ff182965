import type { JSX } from "@solidjs/web";
import { createEffect, createMemo, createSignal, createUniqueId, For, Show } from "solid-js";
import type { Command } from "../../../agent/commands.ts";
import { resource } from "../kit/index.ts";
import type { Draft } from "./draft.ts";

type Listed = Omit<Command, "run">;

export interface Completion {
  list: JSX.Element;
  /** The id of the option that is marked, while the list is open. */
  active(): string | undefined;
  /** Says whether the key was the list's. */
  take(event: KeyboardEvent): boolean;
}

/** Offers slash commands while the draft is a slash and the start of a name. */
export function createCompletion(draft: Draft): Completion {
  const id = createUniqueId();
  const [dismissed, setDismissed] = createSignal<string>();
  const typed = createMemo(() => /^\/(\S*)$/.exec(draft.text())?.[1]?.toLowerCase());
  // Fetched for each use, since connected servers and skills bring commands of their own.
  const commands = resource<Listed[]>(() => (typed() === undefined ? undefined : "/commands"));
  const matches = createMemo(() => {
    const part = typed();
    if (part === undefined || part === dismissed()) return [];
    const rank = ({ name }: Listed): number => (name.toLowerCase() === part ? -1 : name.toLowerCase().indexOf(part));
    return (commands() ?? []).filter(({ name }) => name.toLowerCase().includes(part)).sort((a, b) => rank(a) - rank(b));
  });
  const [index, setIndex] = createSignal(0);
  createEffect(typed, () => void setIndex(0));
  const active = (): string | undefined => (matches().length > 0 ? `${id}-${index()}` : undefined);
  const complete = ({ name }: Listed): void => draft.write(`/${name} `);
  createEffect(active, (option) => void document.getElementById(option ?? "")?.scrollIntoView({ block: "nearest" }));

  function take({ key, shiftKey }: KeyboardEvent): boolean {
    const [marked, { length }] = [matches()[index()], matches()];
    if (!marked || shiftKey) return false;
    if (key === "ArrowDown" || key === "ArrowUp") setIndex((index() + (key === "ArrowUp" ? length - 1 : 1)) % length);
    else if (key === "Escape") setDismissed(typed());
    else if (key === "Tab" || (key === "Enter" && marked.name.toLowerCase() !== typed())) complete(marked);
    else return false;
    return true;
  }

  const list = (
    <Show when={matches().length > 0}>
      <div class="menu open slash" role="listbox" aria-label="Commands" tabindex="0">
        <For each={matches()}>
          {(command, at) => (
            <div
              id={`${id}-${at()}`}
              class="menu-item"
              role="option"
              tabindex="-1"
              aria-selected={at() === index() ? "true" : "false"}
              onMouseDown={(event) => {
                event.preventDefault();
                complete(command);
              }}
            >
              <code>/{command.name}</code>
              <small class="truncate">{command.description}</small>
              <small class="usage truncate roomy">{command.usage}</small>
            </div>
          )}
        </For>
      </div>
    </Show>
  );
  return { list, active, take };
}
