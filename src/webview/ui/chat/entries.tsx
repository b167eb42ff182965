import type { JSX } from "@solidjs/web";
import { Info } from "lucide";
import { createMemo, For, Show, untrack } from "solid-js";
import type { ChatEntry } from "../../../agent/entries.ts";
import type { ToolCall } from "../../../agent/transcript.ts";
import { Button, Icon } from "../kit/index.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { type Conversation, createConversation, type EntryOf, partsOf } from "./conversation.ts";
import { Ending } from "./ending.tsx";
import { Fold } from "./fold.tsx";
import { isPlan, outline } from "./outline.ts";
import { Plan } from "./plan.tsx";
import { ToolCard } from "./tool-card.tsx";
import { type Resend, UserMessage } from "./user-message.tsx";
import "./entries.css";

interface EntriesProps {
  conversation: Conversation;
  busy: boolean;
  /** The turn waits for the person. */
  asking: boolean;
  resend?: Resend;
}

export function Entries(props: EntriesProps): JSX.Element {
  const { conversation } = props;
  const shape = createMemo(() => outline(conversation.entries()));
  const lastTurn = createMemo(() => conversation.entries().findLast(({ kind }) => kind !== "notice")?.turn);
  const resend = createMemo(() => (props.busy ? undefined : props.resend));
  // The reply that is streaming is a row like the others, so that nothing is drawn again when it becomes an entry.
  const live = createMemo((): ChatEntry[] =>
    conversation.inPast()
      ? []
      : [{ kind: "assistant", id: conversation.liveKey(), parts: [], model: "", turn: "", at: 0 }],
  );

  function Call(call: { turn: string; call?: ToolCall; result?: EntryOf<"result"> }): JSX.Element {
    const result = createMemo(() => call.result);
    const pending = createMemo(() => !result() && props.busy && call.turn === lastTurn());
    const running = createMemo(() => (pending() ? conversation.actions()[call.call?.id ?? ""] : undefined));
    const plan = createMemo(() => result() && isPlan(result() as EntryOf<"result">));
    return (
      <Show
        when={plan()}
        fallback={
          <ToolCard
            call={call.call}
            result={result()}
            running={running()}
            pending={pending()}
            asking={props.asking}
            renderChild={(session) => <Subtask session={session} busy={pending()} asking={props.asking} />}
          />
        }
      >
        <Show when={shape().turns.get(call.turn)?.plan === result()}>
          <Plan text={result()?.text ?? ""} />
        </Show>
      </Show>
    );
  }

  function Reply(reply: { entry: EntryOf<"assistant"> }): JSX.Element {
    const isLive = (): boolean => reply.entry.id < 0;
    const arriving = untrack(() => conversation.keyOf(reply.entry) < 0);
    const text = createMemo(() => (isLive() ? conversation.text() : partsOf(reply.entry, "text")));
    const reasoning = createMemo(() => (isLive() ? conversation.reasoning() : partsOf(reply.entry, "reasoning")));
    const calls = createMemo(() => reply.entry.parts.filter((part) => part.type === "call"));
    const hasCard = (): boolean => calls().some(({ name }) => name !== "update_plan");
    return (
      <div
        class={["reply", { "ends-on-call": hasCard(), "only-calls": hasCard() && !text() && !reasoning() }]}
        data-entry={reply.entry.id}
      >
        <Show when={reasoning()}>
          <Fold class="reasoning" summary={isLive() && !text() ? "Thinking…" : "Reasoning"}>
            <Markdown text={reasoning()} arriving={arriving} />
          </Fold>
        </Show>
        <Show when={text()}>
          <Markdown text={text()} arriving={arriving} />
        </Show>
        <For each={calls()} keyed={false}>
          {(call) => (
            <Call
              turn={reply.entry.turn}
              call={call()}
              result={shape().results.get(`${reply.entry.id} ${call().id}`)}
            />
          )}
        </For>
      </div>
    );
  }

  function End(end: { entry: EntryOf<"end"> }): JSX.Element {
    const turn = createMemo(() => shape().turns.get(end.entry.turn) ?? {}, {
      equals: (a, b) => a.opening === b.opening && a.route === b.route && a.reply === b.reply,
    });
    const retry = createMemo(() => {
      const [{ opening }, again] = [turn(), resend()];
      const last = end.entry.turn === lastTurn() && !conversation.inPast();
      return last && opening && again ? () => again(opening, opening.text) : undefined;
    });
    return <Ending entry={end.entry} turn={turn()} retry={retry()} />;
  }

  function row(entry: () => ChatEntry): JSX.Element {
    const as = <Kind extends ChatEntry["kind"]>() => entry() as EntryOf<Kind>;
    switch (untrack(entry).kind) {
      case "user":
        return <UserMessage entry={as<"user">()} resend={resend()} />;
      case "assistant":
        return <Reply entry={as<"assistant">()} />;
      case "result":
        return <Call turn={entry().turn} result={as<"result">()} />;
      case "end":
        return <End entry={as<"end">()} />;
      case "notice":
        return (
          <div class="notice">
            <Icon of={Info} />
            <Markdown text={as<"notice">().text} />
          </div>
        );
    }
  }

  return (
    <For each={[...shape().rows, ...live()]} keyed={(entry) => `${entry.kind} ${conversation.keyOf(entry)}`}>
      {row}
    </For>
  );
}

/** A child loop's own conversation, inside the card of the call that started it. */
function Subtask(props: { session: string; busy: boolean; asking: boolean }): JSX.Element {
  const conversation = createConversation(() => props.session);
  return (
    <div class="entries subtask">
      <Older conversation={conversation} />
      <Entries conversation={conversation} busy={props.busy} asking={props.asking} />
    </div>
  );
}

function Older(props: { conversation: Conversation }): JSX.Element {
  return (
    <Show when={props.conversation.more()}>
      <Button small variant="ghost" onClick={() => props.conversation.loadOlder()}>
        Show earlier steps
      </Button>
    </Show>
  );
}
