import type { JSX } from "@solidjs/web";
import { createMemo, Show } from "solid-js";
import type { Meter as Reading } from "../../../agent/meter.ts";
import { type Conversation, latest } from "../chat/conversation.ts";
import { count, Menu } from "../kit/index.ts";
import "./meter.css";

/** An unknown price never reads as zero. */
export function cost({ cost, unpriced }: Pick<Reading, "cost" | "unpriced">): string {
  const dollars = cost > 0 && cost < 0.005 ? "<$0.01" : `$${cost.toFixed(2)}`;
  return unpriced === 0 ? dollars : cost === 0 ? "cost unknown" : `${dollars} + unknown`;
}

function percent(part: number, whole: number): number {
  return Math.min(100, Math.round((100 * part) / Math.max(whole, 1)));
}

export function Meter(props: { conversation: Conversation; reading: Reading }): JSX.Element {
  const context = createMemo(() => {
    const entries = props.conversation.entries();
    const [usage, size] = [latest(entries, "assistant")?.usage, latest(entries, "route")?.window];
    return usage && size
      ? { used: usage.input + usage.output, size, full: percent(usage.input + usage.output, size) }
      : undefined;
  });
  const cached = (): string => `${percent(props.reading.cacheRead, props.reading.input)}%`;
  const tokens = (): string => `${count(props.reading.input + props.reading.output)} tokens`;
  const text = (
    <>
      <span class="roomy">
        {tokens()} · {cached()} cached ·
      </span>
      {cost(props.reading)}
      <span class="ring" style={{ "--full": `${context()?.full ?? 0}%` }} />
    </>
  );
  return (
    <Menu panel class="meter" label={`Usage: ${tokens()}, ${cached()} cached, ${cost(props.reading)}`} text={text}>
      <dl class="readings">
        <Show when={context()}>
          {(context) => (
            <>
              <dt>Context</dt>
              <dd>
                {count(context().used)} of {count(context().size)} ({context().full}%)
              </dd>
            </>
          )}
        </Show>
        <dt>Input tokens</dt>
        <dd>{props.reading.input.toLocaleString("en")}</dd>
        <dt>Read from cache</dt>
        <dd>
          {props.reading.cacheRead.toLocaleString("en")} ({cached()})
        </dd>
        <dt>Output tokens</dt>
        <dd>{props.reading.output.toLocaleString("en")}</dd>
        <dt>Requests</dt>
        <dd>{props.reading.calls}</dd>
        <dt>Cost</dt>
        <dd>{cost(props.reading)}</dd>
      </dl>
    </Menu>
  );
}
