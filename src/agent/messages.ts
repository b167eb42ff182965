import type { Image } from "../actions/action.ts";
import type { Ending, EpochEntry, Saved, UserEntry } from "./entries.ts";
import type { Message } from "./transcript.ts";

/** Builds what a model gets from saved entries, one at a time, so that a step costs the same however long the turn is. */
export class MessageList {
  readonly messages: Message[] = [];
  /** Messages sent mid-task that the model has not had yet. */
  readonly steering: Saved<UserEntry>[] = [];
  readonly #epoch: Saved<EpochEntry>;

  constructor(epoch: Saved<EpochEntry>, entries: Saved[]) {
    this.#epoch = epoch;
    for (const entry of entries) this.add(entry);
  }

  add(entry: Saved): void {
    if (entry.kind === "user" && entry.steering) return void this.steering.push(entry);
    if (entry.kind === "user" || entry.kind === "steer") {
      for (const note of this.steering.splice(0))
        this.messages.push(this.#user(note, "[The user adds, while you work:] "));
    }
    const message = this.#message(entry);
    if (message) this.messages.push(message);
  }

  #message(entry: Saved): Message | undefined {
    switch (entry.kind) {
      case "user":
        return this.#user(entry);
      case "context":
        return { role: "user", text: entry.text };
      case "assistant": {
        // Signed reasoning is bound to everything before it, so it does not outlive its epoch.
        const parts = entry.id > this.#epoch.id ? entry.parts : entry.parts.filter(({ type }) => type !== "reasoning");
        return { role: "assistant", parts, model: entry.model };
      }
      case "result": {
        const text = entry.outside ? quote(entry.text, entry.outside) : entry.text;
        const failed = entry.status !== "done";
        const marked = failed && !text.startsWith("error:") ? `error: ${text}` : text;
        return { role: "tool", call: entry.call, failed, ...this.#withPictures(entry, marked) };
      }
      case "end":
        return afterword(entry);
      default:
        return undefined;
    }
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
