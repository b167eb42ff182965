import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { decodeText } from "../../host/text.ts";

/** Of each end. */
const MOST_BYTES = 50_000;
const NEWLINE = 10;

/** A command's output in bounded memory: its start and its end. */
export class Output {
  #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #headSize = 0;
  #tailSize = 0;
  #dropped = 0;

  add(bytes: Buffer): void {
    if (bytes.length === 0) return;
    const room = MOST_BYTES - this.#headSize;
    if (room > 0) this.#head.push(bytes.subarray(0, room));
    this.#headSize += Math.min(room, bytes.length);
    if (bytes.length <= room) return;
    this.#tail.push(bytes.subarray(room));
    this.#tailSize += bytes.length - room;
    while (this.#tailSize - (this.#tail[0]?.length ?? 0) >= MOST_BYTES) {
      const size = this.#tail.shift()?.length ?? 0;
      this.#tailSize -= size;
      this.#dropped += size;
    }
  }

  /** Gives what has come since the last call. */
  async take(): Promise<string> {
    const head = Buffer.concat(this.#head);
    const tail = Buffer.concat(this.#tail);
    const total = head.length + this.#dropped + tail.length;
    this.#head = [];
    this.#tail = [];
    this.#headSize = this.#tailSize = this.#dropped = 0;
    if (total <= 2 * MOST_BYTES) {
      const all = Buffer.concat([head, tail]);
      const text = isUtf8(all) ? all.toString() : (await decodeText(all))?.text;
      return text === undefined ? `[${total} bytes that are not text]` : plain(text);
    }
    const start = head.subarray(0, head.lastIndexOf(NEWLINE) + 1 || undefined);
    const last = tail.subarray(-MOST_BYTES);
    const end = last.subarray(last.subarray(0, -1).indexOf(NEWLINE) + 1);
    const note = `[${total - start.length - end.length} bytes left out; to see them, send the output to a file]`;
    return plain(`${start.toString().trimEnd()}\n${note}\n${end}`);
  }
}

/** As a terminal would leave it: no colours, and only the last state of a progress bar. */
function plain(text: string): string {
  const bare = (text.includes("\x1b") ? stripVTControlCharacters(text) : text).replace(/\0+/g, "\n");
  if (!bare.includes("\r")) return bare;
  const lines = bare.split("\n").map((line) => line.split("\r").findLast(Boolean) ?? "");
  return lines.join("\n");
}

const LIVE_MS = 100;
const LIVE_CHARACTERS = 4000;
const LIVE_UPDATES = 600;

/** Passes output on as it comes: whole lines, ten times a second at most, and more seldom when it goes on and on. */
export function createLiveFeed(show: (text: string) => void): { add(bytes: Buffer): void; close(): void } {
  let waiting = "";
  let timer: NodeJS.Timeout | undefined;
  let updates = 0;
  const decoder = new TextDecoder();
  const flush = (): void => {
    timer = undefined;
    const end = waiting.lastIndexOf("\n") + 1;
    const start = end > LIVE_CHARACTERS ? waiting.indexOf("\n", end - LIVE_CHARACTERS) + 1 : 0;
    if (end > start) show((start > 0 ? "…\n" : "") + plain(waiting.slice(start, end)));
    waiting = waiting.slice(end);
  };
  return {
    add(bytes) {
      const recent = bytes.subarray(-2 * LIVE_CHARACTERS);
      waiting = (waiting + decoder.decode(recent, { stream: true })).slice(-2 * LIVE_CHARACTERS);
      timer ??= setTimeout(flush, ++updates > LIVE_UPDATES ? 20 * LIVE_MS : LIVE_MS);
    },
    close: () => clearTimeout(timer),
  };
}
