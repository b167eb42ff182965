import type { JSX } from "@solidjs/web";
import { createEffect, createMemo, createSignal, For } from "solid-js";
import type { Match } from "../../../agent/history.ts";
import { ago, Dialog, resource } from "../kit/index.ts";
import { openConversation } from "../state/deck.ts";
import { sessions, titleOf } from "../state/sessions.ts";
import "./search.css";

type Found = Pick<Match, "session" | "title" | "at"> & Partial<Match>;

const MOST_TITLES = 8;

export function SearchDialog(props: { onClose(): void }): JSX.Element {
  const [query, setQuery] = createSignal("");
  const [index, setIndex] = createSignal(0);
  const matches = resource<Match[]>(() => (query() ? `/search?q=${encodeURIComponent(query())}` : undefined));
  const found = createMemo((): Found[] => [
    ...(sessions() ?? [])
      .filter(({ title }) => title.toLowerCase().includes(query().toLowerCase()))
      .slice(0, MOST_TITLES)
      .map(({ id, title, updated }) => ({ session: id, title, at: updated })),
    ...(matches() ?? []),
  ]);
  createEffect(index, (at) => void document.getElementById(`found-${at}`)?.scrollIntoView({ block: "nearest" }));

  function open(match: Found | undefined): void {
    if (!match) return;
    props.onClose();
    openConversation(match.session, { entry: match.entry });
  }

  function move(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || found().length === 0) return;
    event.preventDefault();
    setIndex((index() + step + found().length) % found().length);
  }

  function marked(text = ""): JSX.Element {
    const words = query().match(/[\p{L}\p{N}\p{M}]+/gu);
    if (!words) return text;
    return text
      .split(new RegExp(`(${words.join("|")})`, "iu"))
      .map((part, at) => (at % 2 ? <mark>{part}</mark> : part));
  }

  return (
    <Dialog wide class="search" title="Search" onClose={props.onClose} onSubmit={() => open(found()[index()])}>
      <input
        class="input"
        autofocus
        maxlength="500"
        role="combobox"
        aria-label="Search every conversation"
        aria-expanded={found().length > 0 ? "true" : "false"}
        aria-controls="found"
        aria-activedescendant={found().length > 0 ? `found-${index()}` : undefined}
        placeholder="Search every conversation"
        onKeyDown={move}
        onInput={(event) => {
          setQuery(event.currentTarget.value.trim());
          setIndex(0);
        }}
      />
      <div id="found" role="listbox" aria-label="Results" hidden={found().length === 0}>
        <For each={found()} keyed={false}>
          {(match, at) => (
            <button
              type="button"
              id={`found-${at}`}
              class="menu-item"
              role="option"
              aria-selected={at === index() ? "true" : "false"}
              onClick={() => open(match())}
            >
              <span class="grow">
                <span class="found-title truncate">{marked(titleOf(match()))}</span>
                <small>{marked(match().excerpt)}</small>
              </span>
              <small>{ago(match().at)}</small>
            </button>
          )}
        </For>
      </div>
      <p class="muted" role="status">
        {matches.error() ?? (found().length === 0 && matches() && "Nothing holds those words.")}
      </p>
    </Dialog>
  );
}
