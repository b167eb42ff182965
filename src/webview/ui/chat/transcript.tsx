import type { JSX } from "@solidjs/web";
import { ArrowDown } from "lucide";
import { createEffect, createMemo, flush, Show } from "solid-js";
import { attempt, Button, IconButton, StatusDot, scrollable } from "../kit/index.ts";
import { type Conversation, latest } from "./conversation.ts";
import { describeRoute } from "./ending.tsx";
import { Entries } from "./entries.tsx";
import { followEnd } from "./follow.ts";
import type { Resend } from "./user-message.tsx";
import "./transcript.css";

interface TranscriptProps {
  conversation: Conversation;
  asking: boolean;
  /** The entry to show first, in place of the end. */
  openAt?: number;
  /** Goes up with each message sent from here. */
  sent: number;
  resend: Resend;
}

/** Earlier entries are fetched when the view comes this near the top. */
const NEAR_TOP = 500;
/** Going to the end lets go of the earlier entries when there are more than this. */
const MOST_HELD = 400;

export function Transcript(props: TranscriptProps): JSX.Element {
  const { conversation } = props;
  let scroller!: HTMLDivElement;
  let loading = false;
  const { following, follow, release } = followEnd(() => scroller);
  const busy = createMemo(() => conversation.activity() !== "idle");

  async function loadOlder(): Promise<void> {
    if (loading || !conversation.more()) return;
    loading = true;
    await attempt(() =>
      conversation.loadOlder((prepend) => {
        const fromEnd = scroller.scrollHeight - scroller.scrollTop;
        prepend();
        flush();
        scroller.scrollTop = scroller.scrollHeight - fromEnd;
      }),
    );
    loading = false;
  }

  async function toLatest(): Promise<void> {
    if (conversation.inPast() || conversation.entries().length > MOST_HELD) await conversation.loadLatest();
    follow();
  }

  createEffect(
    createMemo(() => props.sent),
    () => void toLatest(),
    { defer: true },
  );
  createEffect(
    createMemo(() => conversation.snapshot() && props.openAt),
    (entry) => {
      const found = entry && scroller.querySelector(`[data-entry="${entry}"]`);
      if (!found) return;
      release();
      found.classList.add("found");
      found.scrollIntoView({ block: found.clientHeight > scroller.clientHeight ? "start" : "center" });
    },
  );

  const doing = (): string => {
    if (props.asking) return "Waiting for your answer";
    if (conversation.activity() === "paused") return "Paused";
    if (conversation.retry()) return `Trying again: ${conversation.retry()}`;
    return "Working";
  };
  const route = createMemo(() => {
    const found = latest(conversation.entries(), "route");
    return found?.turn === conversation.entries().at(-1)?.turn ? found : undefined;
  });

  return (
    <div class="transcript">
      <div
        ref={[scrollable, (element: HTMLDivElement) => (scroller = element)]}
        class="transcript-scroll"
        onScroll={() => scroller.scrollTop < NEAR_TOP && loadOlder()}
      >
        <div class="entries column">
          <Show when={conversation.more()}>
            <Button small variant="ghost" onClick={loadOlder}>
              Show earlier messages
            </Button>
          </Show>
          <Entries conversation={conversation} busy={busy()} asking={props.asking} resend={props.resend} />
          <div class="working" role="status">
            <Show when={busy()} fallback={<span class="unseen">{props.sent > 0 && "Mori has finished."}</span>}>
              <StatusDot tone={doing() === "Working" ? "good" : "warn"} label="Status" pulse={doing() === "Working"} />
              <span>{doing()}</span>
              <Show when={route()}>{(route) => <span class="truncate">· {describeRoute(route())}</span>}</Show>
            </Show>
          </div>
        </div>
      </div>
      <Show when={!following() || conversation.inPast()}>
        <IconButton
          class="to-latest"
          variant="secondary"
          icon={ArrowDown}
          label="Go to the latest"
          onClick={toLatest}
        />
      </Show>
    </div>
  );
}
