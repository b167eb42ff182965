import type { JSX } from "@solidjs/web";
import { For, Show } from "solid-js";
import { focusedPane, focusPane, panes } from "../state/deck.ts";
import { sessions, titleOf } from "../state/sessions.ts";
import { Mark } from "./mark.tsx";
import { Pane } from "./pane.tsx";
import "./deck.css";

/** It stays while another screen is shown, so that nothing in a pane is lost. */
export function Deck(props: { hidden: boolean }): JSX.Element {
  const summary = (session: string) => sessions()?.find(({ id }) => id === session);
  return (
    <div class="deck" hidden={props.hidden}>
      <h1 class="unseen">Conversations</h1>
      <Show when={panes().length > 1}>
        <div class="deck-tabs">
          <For each={panes()} keyed={({ key }) => key}>
            {(pane) => (
              <button
                type="button"
                class="nav-item"
                aria-current={pane() === focusedPane() ? "true" : undefined}
                onClick={() => focusPane(pane().key)}
              >
                <Mark session={pane().session} activity={summary(pane().session)?.activity} />
                <span class="truncate">{titleOf(summary(pane().session))}</span>
              </button>
            )}
          </For>
        </div>
      </Show>
      <div class="panes" data-count={panes().length}>
        <For each={panes()} keyed={({ key }) => key}>
          {(place, index) => <Pane place={place()} number={index() + 1} />}
        </For>
      </div>
    </div>
  );
}
