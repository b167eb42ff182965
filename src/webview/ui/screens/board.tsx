import type { JSX } from "@solidjs/web";
import { Plus } from "lucide";
import { createEffect, createMemo, createSignal, For, flush, Show } from "solid-js";
import type { Card, Lane } from "../../../actions/board/cards.ts";
import { api, attempt, Button, Callout, resource, Screen } from "../kit/index.ts";
import { BoardCard } from "./board/card.tsx";
import { drag, type Place } from "./board/drag.ts";
import { CardEditor } from "./board/editor.tsx";
import { LANES } from "./board/lanes.ts";
import "./board/board.css";

const STEPS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function Board(): JSX.Element {
  // A deleted conversation takes a card's link to it along.
  const cards = resource<Card[]>("/cards", "board", "sessions");
  const lanes = createMemo(() => Map.groupBy(cards() ?? [], ({ lane }) => lane));
  const cardsIn = (lane: Lane): Card[] => lanes().get(lane) ?? [];
  const [editing, setEditing] = createSignal<Card | "new">();
  const [target, setTarget] = createSignal<Place>();
  const [announcement, announce] = createSignal("");
  let board!: HTMLDivElement;
  let moved: number | undefined;
  let moving: Promise<unknown> = Promise.resolve();

  const focus = (id?: number): void => board.querySelector<HTMLElement>(`[data-card="${id}"] .ticket-title`)?.focus();

  // A card that changes lanes is drawn anew, and must have the focus back before the next key.
  createEffect(lanes, () => {
    if (document.activeElement === document.body) focus(moved);
  });

  /** Moves go one after another, each from where the last left the card, so that quick keys are not lost. */
  function move(id: number, where: () => Place | undefined): void {
    moved = id;
    moving = moving.then(() =>
      attempt(async () => {
        const place = where();
        if (!place) return;
        const { title, lane } = await api<Card>("PATCH", `/cards/${id}`, place);
        await cards.refetch();
        flush();
        announce(`${title}: number ${cardsIn(lane).findIndex((card) => card.id === id) + 1} in ${lane}`);
      }),
    );
  }

  function locate(id: number): [column: number, row: number] {
    const column = LANES.findIndex(({ lane }) => cardsIn(lane).some((card) => card.id === id));
    return [column, cardsIn(LANES[column]?.lane ?? "inbox").findIndex((card) => card.id === id)];
  }

  function press(event: KeyboardEvent, id: number): void {
    const [across, down] = STEPS[event.key] ?? [];
    if (across === undefined || down === undefined) return;
    event.preventDefault();
    if (event.shiftKey) {
      move(id, () => {
        const [column, row] = locate(id);
        const lane = LANES[column + across]?.lane;
        if (!lane || row + down < 0) return undefined;
        return { lane, before: cardsIn(lane).filter((card) => card.id !== id)[row + down]?.id ?? null };
      });
      return;
    }
    const [column, row] = locate(id);
    const ahead = across < 0 ? LANES.slice(0, column).reverse() : LANES.slice(column + across);
    const next = ahead.map(({ lane }) => cardsIn(lane)).find((lane) => lane.length > 0) ?? [];
    focus(next[Math.min(row + down, next.length - 1)]?.id);
  }

  return (
    <Screen
      wide
      title="Board"
      description="Move a card by dragging it, or with Shift and the arrow keys. Nothing runs until you start it."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
          New card
        </Button>
      }
    >
      <Show when={cards.error()}>{(error) => <Callout tone="danger">{error()}</Callout>}</Show>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways, which the keyboard must be able to do */}
      <div ref={board} class="board" tabindex="0">
        <For each={LANES}>
          {({ lane, title, empty }) => (
            <section
              class={["lane", { over: target()?.lane === lane, last: target()?.lane === lane && !target()?.before }]}
              aria-label={title}
              data-lane={lane}
            >
              <h2>
                {title} <span class="muted">{cardsIn(lane).length || ""}</span>
              </h2>
              <ul>
                <For each={cardsIn(lane)} keyed={(card) => card.id}>
                  {(card) => (
                    <li
                      class="ticket"
                      data-card={card().id}
                      data-displaced={target()?.before === card().id ? "" : undefined}
                      onPointerDown={(event) =>
                        card().running || drag(event, setTarget, (place) => move(card().id, () => place))
                      }
                    >
                      <BoardCard
                        card={card()}
                        onKey={(event) => press(event, card().id)}
                        onEdit={() => setEditing(card())}
                        onMove={(lane) => move(card().id, () => ({ lane, before: null }))}
                      />
                    </li>
                  )}
                </For>
              </ul>
              <Show when={cards() && cardsIn(lane).length === 0}>
                <p class="muted">{empty}</p>
              </Show>
            </section>
          )}
        </For>
      </div>
      <p class="unseen" role="status">
        {announcement()}
      </p>
      <Show when={editing()}>
        {(card) => (
          <CardEditor card={card() === "new" ? undefined : (card() as Card)} onClose={() => setEditing(undefined)} />
        )}
      </Show>
    </Screen>
  );
}
