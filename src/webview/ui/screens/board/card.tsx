import type { JSX } from "@solidjs/web";
import { ArrowRight, Check, Ellipsis, MessageSquare, Pencil, Play, RotateCw, Square, Trash2 } from "lucide";
import { For, Match, Show, Switch } from "solid-js";
import type { Card, Lane } from "../../../../actions/board/cards.ts";
import { api, Badge, Button, confirm, IconButton, Menu, MenuItem, Spinner } from "../../kit/index.ts";
import { MOST_PANES, openConversation, panes } from "../../state/deck.ts";
import { LANES } from "./lanes.ts";

const TONES = { done: "good", failed: "danger", refused: "warn", stopped: "neutral" } as const;

interface Props {
  card: Card;
  onKey(event: KeyboardEvent): void;
  onEdit(): void;
  onMove(lane: Lane): void;
}

export function BoardCard(props: Props): JSX.Element {
  async function start(): Promise<void> {
    watch(await api<Card>("POST", `/cards/${props.card.id}/start`));
  }

  async function remove(): Promise<void> {
    const { id, title } = props.card;
    if (await confirm({ title: "Delete this card?", text: title, action: "Delete" }))
      await api("DELETE", `/cards/${id}`);
  }

  return (
    <>
      <button type="button" class="ticket-title" onClick={props.onEdit} onKeyDown={props.onKey}>
        {props.card.title}
      </button>
      <Show when={props.card.description}>
        <p class="muted ticket-text">{props.card.description.slice(0, 400)}</p>
      </Show>
      <Show when={props.card.source !== "person"}>
        <Badge>{props.card.source === "mcp" ? "From another agent" : "From Mori"}</Badge>
      </Show>
      <Show when={props.card.status}>
        {(status) => (
          <p class="ticket-verdict" data-tone={TONES[status()]}>
            {/* Some systems have no font for the verdict's sign, and the colour says the same. */}
            {props.card.verdict?.replace(/^(✓|⚠️) /gm, "")}
          </p>
        )}
      </Show>
      <div class="ticket-actions">
        <Switch>
          <Match when={props.card.running}>
            <Button small onClick={() => watch(props.card)}>
              <Spinner /> Watch
            </Button>
            <IconButton
              small
              icon={Square}
              label="Stop"
              onClick={() => api("POST", `/sessions/${props.card.session}/stop`)}
            />
          </Match>
          <Match when={props.card.lane === "inbox"}>
            <Button small icon={ArrowRight} label="Move to Ready" onClick={() => props.onMove("ready")}>
              Ready
            </Button>
          </Match>
          <Match when={props.card.lane === "review"}>
            <Button small icon={Check} onClick={() => props.onMove("done")}>
              Accept
            </Button>
          </Match>
          <Match when={props.card.lane !== "done"}>
            <Button small variant="primary" icon={Play} onClick={start}>
              Start
            </Button>
          </Match>
        </Switch>
        <Show when={!props.card.running}>
          <Show when={props.card.session}>
            <IconButton small icon={MessageSquare} label="Open its conversation" onClick={() => watch(props.card)} />
          </Show>
          <Menu label={`More for ${props.card.title}`} icon={Ellipsis} class="ticket-more">
            <MenuItem icon={Pencil} onSelect={props.onEdit}>
              Edit
            </MenuItem>
            <Show when={props.card.lane === "review"}>
              <MenuItem icon={RotateCw} onSelect={start}>
                Run again
              </MenuItem>
            </Show>
            <For each={LANES.filter(({ lane }) => lane !== props.card.lane)}>
              {({ lane, title }) => (
                <MenuItem icon={ArrowRight} onSelect={() => props.onMove(lane)}>
                  Move to {title}
                </MenuItem>
              )}
            </For>
            <MenuItem danger icon={Trash2} onSelect={remove}>
              Delete
            </MenuItem>
          </Menu>
        </Show>
      </div>
    </>
  );
}

/** In a pane of its own, unless the deck is empty or full. */
function watch({ session }: Card): void {
  if (session)
    openConversation(session, { beside: panes().length < MOST_PANES && panes().some((pane) => pane.session) });
}
