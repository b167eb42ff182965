// One conversation as the page holds it: a snapshot from the API, kept current by the events that follow it.
import { createEffect, createMemo, createSignal, untrack } from "solid-js";
import type { Progress } from "../../../actions/action.ts";
import type { ChatEntry } from "../../../agent/entries.ts";
import type { Activity } from "../../../agent/events.ts";
import type { Meter } from "../../../agent/meter.ts";
import type { SessionView } from "../../../server/routes/sessions.ts";
import type { StreamEvent } from "../../../server/stream.ts";
import { ApiError, api, messageOf } from "../api/client.ts";
import { isCovered, onEvent } from "../api/events.ts";

export type EntryOf<Kind extends ChatEntry["kind"]> = Extract<ChatEntry, { kind: Kind }>;

/** A call that has started and not returned. */
export interface RunningAction extends Progress {
  summary: string;
  since: number;
}

export interface Conversation {
  id(): string;
  /** As it was fetched; the accessors below are current. */
  snapshot(): SessionView | undefined;
  error(): { missing: boolean; text: string } | undefined;
  entries(): ChatEntry[];
  /** There are entries before those that are held. */
  more(): boolean;
  /** It was opened at an old message, and the newest entries are not held. */
  inPast(): boolean;
  activity(): Activity;
  meter(): Meter | undefined;
  text(): string;
  reasoning(): string;
  /** Why the request is being tried again. */
  retry(): string;
  actions(): Record<string, RunningAction | undefined>;
  /** The key of the reply that is being streamed, which the entry that it becomes keeps. */
  liveKey(): number;
  keyOf(entry: ChatEntry): number;
  /** `around` makes the change, and may keep the view in place while it does. */
  loadOlder(around?: (prepend: () => void) => void): Promise<void>;
  loadLatest(): Promise<void>;
}

const PAGE = 60;
const MOST_OUTPUT = 20_000;

export function createConversation(session: () => string, openAt?: number): Conversation {
  const id = createMemo(session);
  const [snapshot, setSnapshot] = createSignal<SessionView>();
  const [error, setError] = createSignal<ReturnType<Conversation["error"]>>();
  const [entries, setEntries] = createSignal<ChatEntry[]>([]);
  const [more, setMore] = createSignal(false);
  const [inPast, setInPast] = createSignal(false);
  const [activity, setActivity] = createSignal<Activity>("idle");
  const [meter, setMeter] = createSignal<Meter>();
  const [text, setText] = createSignal("");
  const [reasoning, setReasoning] = createSignal("");
  const [retry, setRetry] = createSignal("");
  const [actions, setActions] = createSignal<ReturnType<Conversation["actions"]>>({});
  const [liveKey, setLiveKey] = createSignal(-1);
  const keys = new Map<number, number>();
  let nextKey = -1;
  let cursor = "";
  let detached = false;
  /** The events that arrive while a snapshot is on its way. */
  let held: [StreamEvent, string][] | undefined;

  const fetchPage = (before?: number): Promise<SessionView> =>
    api("GET", `/sessions/${encodeURIComponent(untrack(id))}?limit=${PAGE}${before ? `&before=${before}` : ""}`);

  async function load(at?: number): Promise<void> {
    if (!untrack(id)) return;
    const mine: typeof held = [];
    held = mine;
    try {
      let view = await fetchPage();
      const old = at !== undefined && at < (view.entries[0]?.id ?? 0);
      if (old) view = await fetchPage(at + PAGE / 2);
      if (held !== mine) return;
      detached = old;
      adopt(view);
    } catch (thrown) {
      if (held !== mine) return;
      setError({ missing: thrown instanceof ApiError && thrown.status === 404, text: messageOf(thrown) });
    }
    held = undefined;
    for (const [event, eventId] of mine) receive(event, eventId);
  }

  function adopt(view: SessionView): void {
    cursor = view.cursor;
    setSnapshot(view);
    setError(undefined);
    setEntries(view.entries);
    setMore(view.more);
    setInPast(detached);
    setActivity(view.activity);
    setMeter(view.meter);
    setText(view.live.text);
    setReasoning(view.live.reasoning);
    setActions(Object.fromEntries(view.live.actions.map((action) => [action.call, { ...action, since: Date.now() }])));
  }

  function receive(event: StreamEvent, eventId: string): void {
    if (event.type === "reset") void load();
    else if (event.session !== untrack(id)) return;
    else if (held) held.push([event, eventId]);
    else if (!isCovered(eventId, cursor)) apply(event);
  }

  function apply(event: StreamEvent): void {
    switch (event.type) {
      case "entry":
        append(event.entry);
        break;
      case "delta":
        if (event.part === "retry") forgetStreamed();
        else (event.part === "text" ? setText : setReasoning)((streamed) => streamed + event.text);
        setRetry(event.part === "retry" ? event.text : "");
        break;
      case "action":
        setActions((all) => ({ ...all, [event.call]: { summary: event.summary, since: Date.now() } }));
        break;
      case "progress":
        setActions((all) => ({ ...all, [event.call]: advance(all[event.call], event) }));
        break;
      case "activity":
        setActivity(event.activity);
        break;
      case "meter":
        setMeter(event.meter);
        break;
      case "rewound":
        setEntries((all) => all.filter((entry) => entry.id < event.from));
        break;
    }
  }

  function append(entry: ChatEntry): void {
    if (entry.kind === "assistant") {
      keys.set(entry.id, nextKey);
      setLiveKey(--nextKey);
    }
    if (entry.kind === "assistant" || entry.kind === "end") forgetStreamed();
    if (entry.kind === "result") setActions(({ [entry.call]: _, ...others }) => others);
    if (entry.kind === "end") setActions({});
    if (!detached) setEntries((all) => [...all, entry]);
  }

  function forgetStreamed(): void {
    setText("");
    setReasoning("");
    setRetry("");
  }

  async function loadOlder(around = (prepend: () => void) => prepend()): Promise<void> {
    const first = untrack(entries)[0];
    const view = await fetchPage(first?.id);
    if (untrack(entries)[0] !== first) return;
    around(() => {
      setEntries((all) => [...view.entries, ...all]);
      setMore(view.more);
    });
  }

  createEffect(id, () => void load(openAt));
  onEvent(receive);
  const keyOf = (entry: ChatEntry): number => keys.get(entry.id) ?? entry.id;
  const state = {
    id,
    snapshot,
    error,
    entries,
    more,
    inPast,
    activity,
    meter,
    text,
    reasoning,
    retry,
    actions,
    liveKey,
  };
  return { ...state, keyOf, loadOlder, loadLatest: () => load() };
}

function advance(action: RunningAction | undefined, { text = "", image, child }: Progress): RunningAction | undefined {
  if (!action) return undefined;
  const output = ((action.text ?? "") + text).slice(-MOST_OUTPUT);
  return { ...action, text: output, image: image ?? action.image, child: child ?? action.child };
}

export function latest<Kind extends ChatEntry["kind"]>(entries: ChatEntry[], kind: Kind): EntryOf<Kind> | undefined {
  return entries.findLast((entry): entry is EntryOf<Kind> => entry.kind === kind);
}

export function partsOf({ parts }: EntryOf<"assistant">, type: "text" | "reasoning"): string {
  return parts.flatMap((part) => (part.type === type && part.text ? [part.text] : [])).join("\n\n");
}
