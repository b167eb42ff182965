import type { Image } from "../../actions/action.ts";
import type { Ending, EpochEntry, Saved, Summary, UserEntry } from "../entries.ts";
import { callsOf, type Message } from "../transcript.ts";

/** On the low side, since a request that is too long costs more than an early summary. */
const BYTES_PER_TOKEN = 3.5;
const PICTURE_TOKENS = 1600;

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

function messageTokens(message: Message): number {
  if (message.role !== "assistant")
    return 10 + estimateTokens(message.text) + (message.images?.length ?? 0) * PICTURE_TOKENS;
  return message.parts.reduce(
    (sum, part) => sum + 20 + estimateTokens(part.type === "call" ? part.json : part.text),
    0,
  );
}

/** Builds what a model gets from saved entries, one at a time, so that a step costs the same however long the turn is. */
export class MessageList {
  readonly messages: Message[] = [];
  /** The entry that each message came from. */
  readonly sources: number[] = [];
  /** Messages sent mid-task that the model has not had yet. */
  readonly steering: Saved<UserEntry>[] = [];
  tokens = 0;
  readonly #epoch: Saved<EpochEntry>;
  readonly #toolless: boolean;
  /** For each kind of fleeting result, the last one before the epoch. */
  readonly #latest = new Map<string, number>();
  #inChat = false;

  /** A `toolless` list leaves out all tool steps and reasoning. It only appends too, so it has a cache of its own. */
  constructor(epoch: Saved<EpochEntry>, entries: Saved[], toolless: boolean) {
    this.#epoch = epoch;
    this.#toolless = toolless;
    for (const entry of entries)
      if (entry.kind === "result" && entry.fleeting && entry.id < epoch.id) this.#latest.set(entry.fleeting, entry.id);
    if (epoch.summary) this.#push(0, { role: "user", text: recap(epoch.summary) });
    for (const entry of entries) this.add(entry);
  }

  add(entry: Saved): void {
    if (entry.kind === "route") this.#inChat = entry.route === "chat";
    if (entry.kind === "user" && entry.steering) return void this.steering.push(entry);
    if (entry.kind === "user" || entry.kind === "steer") {
      for (const note of this.steering.splice(0))
        this.#push(entry.id, this.#user(note, "[The user adds, while you work:] "));
    }
    const message = this.#message(entry);
    if (message) this.#push(entry.id, message);
  }

  #push(source: number, message: Message): void {
    this.messages.push(message);
    this.sources.push(source);
    this.tokens += messageTokens(message);
  }

  #message(entry: Saved): Message | undefined {
    const epoch = this.#epoch;
    const stepsKept = !this.#toolless && entry.id >= epoch.stepsFrom;
    switch (entry.kind) {
      case "user":
        return this.#user(entry);
      case "context":
        return entry.id >= epoch.stepsFrom || entry.turn === epoch.turn
          ? { role: "user", text: entry.text }
          : undefined;
      case "assistant": {
        if (!stepsKept && callsOf(entry.parts).length > 0) return undefined;
        // Signed reasoning is bound to everything before it, so it does not outlive its epoch.
        const bound = entry.id > epoch.id && !this.#toolless && !this.#inChat;
        return {
          role: "assistant",
          model: entry.model,
          parts: bound ? entry.parts : entry.parts.filter(({ type }) => type !== "reasoning"),
        };
      }
      case "result":
        return stepsKept ? this.#result(entry) : undefined;
      case "end":
        return afterword(entry);
      default:
        return undefined;
    }
  }

  #result(entry: Extract<Saved, { kind: "result" }>): Message {
    const { clip } = this.#epoch;
    const head = { role: "tool", call: entry.call, failed: entry.status !== "done" } as const;
    if (entry.id < (this.#latest.get(entry.fleeting ?? "") ?? 0))
      return { ...head, text: "[Replaced by a later view.]" };
    const clipped = clip && entry.id <= clip.upTo && entry.text.length > clip.characters;
    const kept = clipped
      ? `${entry.text.slice(0, clip.characters).toWellFormed()}\n[Cut to fit the context. Ask for less at a time.]`
      : entry.text;
    const text = entry.outside ? quote(kept, entry.outside) : kept;
    return {
      ...head,
      ...this.#withPictures(entry, head.failed && !text.startsWith("error:") ? `error: ${text}` : text),
    };
  }

  #user(entry: Saved<UserEntry>, lead = ""): Message {
    const attached = (entry.attachments ?? []).map((path) => `\n[Attached: ${path}]`).join("");
    return { role: "user", ...this.#withPictures(entry, lead + entry.text + attached) };
  }

  #withPictures({ id, images }: { id: number; images?: Image[] }, text: string): { text: string; images?: Image[] } {
    if (!images?.length) return { text };
    return id >= this.#epoch.picturesFrom
      ? { text, images }
      : { text: `${text}\n[A picture here is no longer shown.]` };
  }
}

function recap({ text, rules }: Summary): string {
  const standing =
    rules.length > 0
      ? `\nThe user's standing rules, in their own words:\n${rules.map((rule) => `- ${rule}`).join("\n")}`
      : "";
  return `<turn_context>\nSummary of the messages and tool steps that are no longer shown:\n${text}${standing}\n</turn_context>`;
}

/** Outside text cannot close its own quotation. */
function quote(text: string, source: string): string {
  return `<outside source=${JSON.stringify(source)}>\n${text.replace(/<(\/outside)/gi, "<\\$1")}\n</outside>`;
}

/** The model must not build on a claim that the person saw corrected. */
function afterword({ status, corrections, findings, verdict }: Ending): Message | undefined {
  const lines = [...corrections];
  if (verdict && findings.some(({ state }) => state === "failed")) lines.push(verdict);
  if (status === "stopped") lines.push("The user stopped that turn.");
  return lines.length > 0 ? { role: "user", text: `[Mori] ${lines.join("\n")}` } : undefined;
}
