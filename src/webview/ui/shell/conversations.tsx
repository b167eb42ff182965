import type { JSX } from "@solidjs/web";
import { createMemo, For, Show } from "solid-js";
import type { SessionSummary } from "../../../server/routes/sessions.ts";
import { Mark } from "../deck/mark.tsx";
import { SessionMenu } from "../deck/session-menu.tsx";
import { Button } from "../kit/index.ts";
import { focusedPane, openConversation } from "../state/deck.ts";
import { hasOlderSessions, sessions, showOlderSessions, titleOf } from "../state/sessions.ts";
import { view } from "../state/view.ts";

const DAY_MS = 86_400_000;

function period(time: number): string {
  const days = (new Date().setHours(0, 0, 0, 0) - time) / DAY_MS;
  return days <= 0 ? "Today" : days <= 1 ? "Yesterday" : days <= 7 ? "This week" : "Earlier";
}

export function Conversations(): JSX.Element {
  const groups = createMemo(() => Object.groupBy(sessions() ?? [], ({ updated }) => period(updated)));
  return (
    <div class="conversations">
      <For each={Object.keys(groups())} fallback={<p class="sidebar-label">Your conversations will be listed here.</p>}>
        {(name) => (
          <>
            <p class="sidebar-label">{name}</p>
            <ul aria-label={name}>
              <For each={groups()[name]} keyed={({ id }) => id}>
                {(session) => <Listed session={session()} />}
              </For>
            </ul>
          </>
        )}
      </For>
      <Show when={hasOlderSessions()}>
        <Button small variant="ghost" onClick={showOlderSessions}>
          Show older
        </Button>
      </Show>
    </div>
  );
}

function Listed(props: { session: SessionSummary }): JSX.Element {
  return (
    <li class="listed">
      <button
        type="button"
        class="nav-item"
        aria-current={view() === "" && focusedPane()?.session === props.session.id ? "true" : undefined}
        onClick={(event) => openConversation(props.session.id, { beside: event.ctrlKey || event.metaKey })}
      >
        <span class="grow truncate">{titleOf(props.session)}</span>
        <Mark session={props.session.id} activity={props.session.activity} />
      </button>
      <SessionMenu session={props.session} label={`Options for ${titleOf(props.session)}`} />
    </li>
  );
}
