import type { JSX } from "@solidjs/web";
import { Columns2, X } from "lucide";
import { createEffect, createMemo, createSignal, Show, untrack } from "solid-js";
import type { ChangedTurn } from "../../../actions/undo/changes.ts";
import { createConversation } from "../chat/conversation.ts";
import { ChangedTurns } from "../chat/files.tsx";
import { outline } from "../chat/outline.ts";
import { Plan } from "../chat/plan.tsx";
import { Transcript } from "../chat/transcript.tsx";
import { Composer } from "../composer/composer.tsx";
import { createDraft } from "../composer/draft.ts";
import { attachFrom, mayHoldFiles } from "../composer/transfer.ts";
import { Button, Callout, IconButton, resource } from "../kit/index.ts";
import { showQuestion } from "../questions/questions.tsx";
import { SidebarButton } from "../shell/sidebar.tsx";
import {
  closePane,
  focusedPane,
  focusPane,
  MOST_PANES,
  openConversation,
  type Pane as Place,
  panes,
} from "../state/deck.ts";
import { questionFor, titleOf } from "../state/sessions.ts";
import { view } from "../state/view.ts";
import { Mark } from "./mark.tsx";
import { createSender } from "./sender.ts";
import { SessionMenu } from "./session-menu.tsx";
import { Greeting, Suggestions } from "./welcome.tsx";
import "./pane.css";

export function Pane(props: { place: Place; number: number }): JSX.Element {
  const { key, entry } = untrack(() => props.place);
  const conversation = createConversation(() => props.place.session, entry);
  const { id } = conversation;
  const draft = createDraft(id);
  const sender = createSender(key, conversation, draft);
  const changes = resource<ChangedTurn[]>(
    () => (id() ? `/changes?limit=1000&session=${encodeURIComponent(id())}` : undefined),
    "undo",
  );
  const [dropping, setDropping] = createSignal(false);
  const focused = createMemo(() => focusedPane()?.key === key);
  const question = createMemo(() => questionFor(id()));
  const plan = createMemo(() => {
    const turn = conversation.activity() !== "idle" && conversation.entries().at(-1)?.turn;
    return turn ? outline(conversation.entries()).turns.get(turn)?.plan : undefined;
  });
  let pane!: HTMLElement;
  const focusField = (): void => pane.querySelector("textarea")?.focus();

  createEffect(
    createMemo(() => focused() && view() === ""),
    (active) => {
      // A pointer that is down in the pane may be selecting text.
      if (active && !pane.matches(":focus-within, :active")) focusField();
    },
  );
  createEffect(conversation.error, (error) => void (error?.missing && queueMicrotask(() => closePane(key))));

  function drag(event: DragEvent): void {
    if (!event.dataTransfer || !mayHoldFiles(event.dataTransfer)) return;
    event.preventDefault();
    setDropping(event.type === "dragover");
    if (event.type === "drop") attachFrom(event.dataTransfer, draft);
  }

  return (
    <section
      ref={pane}
      class={["pane", { focused: focused(), waiting: !!question(), dropping: dropping() }]}
      aria-label={`Pane ${props.number}: ${titleOf(sender.session())}`}
      onFocusIn={() => focusPane(key)}
      onPointerDown={() => focusPane(key)}
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
    >
      <div class="pane-head">
        <SidebarButton />
        <Mark session={id()} activity={conversation.activity()} />
        <h2 class="grow truncate">{titleOf(sender.session())}</h2>
        <Show when={sender.session()}>
          {(session) => <SessionMenu session={session()} label="Conversation options" />}
        </Show>
        <IconButton
          small
          icon={Columns2}
          label="Add a pane"
          disabled={panes().length >= MOST_PANES}
          onClick={() => openConversation("", { beside: true })}
        />
        <Show when={panes().length > 1}>
          <IconButton small icon={X} label="Close this pane" onClick={() => closePane(key)} />
        </Show>
      </div>
      <Show when={id()} fallback={<Greeting />}>
        <ChangedTurns value={changes}>
          <Transcript
            conversation={conversation}
            asking={!!question()}
            openAt={entry}
            sent={sender.sent()}
            resend={sender.resend}
          />
        </ChangedTurns>
      </Show>
      <div class="pane-foot column">
        <Show when={conversation.error()}>{(error) => <Callout tone="danger">{error().text}</Callout>}</Show>
        <Show when={plan()}>{(plan) => <Plan pinned text={plan().text} />}</Show>
        <Show when={question()}>
          <Callout
            tone="warn"
            actions={
              <Button small onClick={() => showQuestion(question())}>
                Answer
              </Button>
            }
          >
            <div class="truncate">{question()?.title}</div>
          </Callout>
        </Show>
        <Composer
          conversation={conversation}
          draft={draft}
          choices={sender.choices()}
          choose={sender.choose}
          send={sender.send}
        />
      </div>
      <Show when={!id()}>
        <Suggestions
          onPick={(text) => {
            draft.write(text);
            focusField();
          }}
        />
      </Show>
    </section>
  );
}
