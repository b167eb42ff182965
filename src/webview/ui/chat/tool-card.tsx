import type { JSX } from "@solidjs/web";
import {
  AppWindow,
  Bot,
  Brain,
  Check,
  FilePen,
  FileText,
  FolderOpen,
  Globe,
  type IconNode,
  MonitorSmartphone,
  Plug,
  Search,
  Send,
  SquareTerminal,
  Trash2,
  Wrench,
} from "lucide";
import { createMemo, createSignal, For, Match, onSettled, Show, Switch } from "solid-js";
import type { Image } from "../../../actions/action.ts";
import type { ToolCall } from "../../../agent/transcript.ts";
import { Badge, CopyButton, duration, Icon, Spinner, scrollable } from "../kit/index.ts";
import type { EntryOf, RunningAction } from "./conversation.ts";
import { Diff, DiffSize } from "./diff.tsx";
import { Fold } from "./fold.tsx";
import { followEnd } from "./follow.ts";
import { OUTCOMES } from "./outcomes.ts";
import "./tool-card.css";

const ICONS: [RegExp, IconNode][] = [
  [/^mcp__/, Plug],
  [/command/, SquareTerminal],
  [/subtask/, Bot],
  [/^browser/, AppWindow],
  [/^web_/, Globe],
  [/computer|screen/, MonitorSmartphone],
  [/^send_/, Send],
  [/^delete_/, Trash2],
  [/search|find|query/, Search],
  [/remember|recall|forget/, Brain],
  [/list_files|folder|move|copy/, FolderOpen],
  [/^(write|edit|create)_/, FilePen],
  [/^read_/, FileText],
];

/** A diff longer than this starts folded. */
const SHORT_DIFF = 900;

interface ToolCardProps {
  call?: ToolCall;
  running?: RunningAction;
  result?: EntryOf<"result">;
  /** Its turn goes on, so a call with no result is still to come. */
  pending: boolean;
  /** The turn waits for the person. */
  asking: boolean;
  renderChild(session: string): JSX.Element;
}

export function ToolCard(props: ToolCardProps): JSX.Element {
  const name = (): string => props.result?.action ?? props.call?.name ?? "";
  const title = (): string => {
    const summary = props.result?.summary ?? props.running?.summary ?? name();
    // A call that never got as far as a plan has only its name.
    return summary === name() ? summary.replace(/_+/g, " ").replace(/^./, (first) => first.toUpperCase()) : summary;
  };
  const child = createMemo(() => props.result?.child ?? props.running?.child);
  const output = (): string | undefined => props.result?.text ?? props.running?.text;
  const images = (): Image[] => props.result?.images ?? (props.running?.image ? [props.running.image] : []);
  const worthSeeing = (): boolean =>
    props.result
      ? props.result.fleeting === "screenshot" ||
        (name() === "edit_file" && (props.result.diff?.length ?? SHORT_DIFF) < SHORT_DIFF)
      : Boolean(output() || child() || images().length > 0);

  const summary = (
    <>
      <Icon of={ICONS.find(([names]) => names.test(name()))?.[1] ?? Wrench} />
      <span class="tool-summary truncate">{title()}</span>
      <Show when={props.result?.diff}>{(diff) => <DiffSize diff={diff()} />}</Show>
      <Status {...props} />
    </>
  );
  return (
    <Fold class="tool" summary={summary} open={worthSeeing()}>
      <div class="tool-body">
        <Show when={child()} keyed>
          {(session) => props.renderChild(session)}
        </Show>
        <Show
          when={props.result?.diff}
          fallback={
            <Show when={!props.running && !child() && props.call}>{(call) => <Arguments call={call()} />}</Show>
          }
        >
          {(diff) => <Diff diff={diff()} />}
        </Show>
        <Show when={!props.result?.diff && !(child() && props.result?.status === "done") && output()}>
          {(text) => <Output text={text()} live={!props.result} />}
        </Show>
        <For each={images()} keyed={false}>
          {(image) => <img src={`data:${image().mime};base64,${image().data}`} alt="What Mori saw" />}
        </For>
      </div>
    </Fold>
  );
}

function Status(props: ToolCardProps): JSX.Element {
  return (
    <Switch fallback={<span class="tool-time">{props.pending ? "Queued" : "Not run"}</span>}>
      <Match when={props.result}>
        {(result) => (
          <>
            <Show when={result().status === "done" || result().ms > 0}>
              <span class="tool-time">{duration(Math.max(1, result().ms))}</span>
            </Show>
            <Show
              when={result().status === "done"}
              fallback={<Badge tone={OUTCOMES[result().status].tone}>{OUTCOMES[result().status].name}</Badge>}
            >
              <Icon of={Check} class="tool-done" />
              <span class="unseen">Done</span>
            </Show>
          </>
        )}
      </Match>
      <Match when={props.running && props.asking}>
        <Badge tone="warn">Waiting for you</Badge>
      </Match>
      <Match when={props.running}>{(running) => <Elapsed since={running().since} />}</Match>
    </Switch>
  );
}

function Elapsed(props: { since: number }): JSX.Element {
  const [seconds, setSeconds] = createSignal(0);
  onSettled(() => {
    const timer = setInterval(() => setSeconds(Math.round((Date.now() - props.since) / 1000)), 1000);
    return () => clearInterval(timer);
  });
  return (
    <>
      <span class="tool-time">{seconds() > 0 ? duration(seconds() * 1000) : "Running"}</span>
      <Spinner />
    </>
  );
}

function Arguments(props: { call: ToolCall }): JSX.Element {
  const fields = (): [string, unknown][] => {
    try {
      return Object.entries(JSON.parse(props.call.json || "{}"));
    } catch {
      return [["unreadable", props.call.json]];
    }
  };
  return (
    <dl class="tool-arguments" ref={scrollable}>
      <For each={fields()}>
        {([key, value]) => (
          <>
            <dt>{key}</dt>
            <dd>{typeof value === "string" ? value : JSON.stringify(value)}</dd>
          </>
        )}
      </For>
    </dl>
  );
}

function Output(props: { text: string; live: boolean }): JSX.Element {
  let scroller!: HTMLDivElement;
  if (props.live) followEnd(() => scroller);
  return (
    <div class="tool-output">
      <div ref={[scrollable, (element: HTMLDivElement) => (scroller = element)]}>
        <pre>{props.text}</pre>
      </div>
      <CopyButton text={props.text} label="Copy output" />
    </div>
  );
}
