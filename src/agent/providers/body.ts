import type { Message } from "../transcript.ts";
import type { Encoding, Exchange } from "./adapter.ts";

/**
 * The bytes of one conversation's requests. Each request extends the last, so only its new messages are encoded, into
 * the same memory: a step costs the same, and leaves no more garbage, however long the conversation is.
 */
export class Body {
  #bytes = Buffer.alloc(0);
  #head = "";
  #written: { exchange: Exchange; marked: boolean; end: number }[] = [];

  /** The result is valid until the next call. */
  encode(encoding: Encoding, messages: Message[]): Uint8Array {
    const exchanges = exchangesOf(messages);
    const mark = encoding.mark?.(exchanges);
    const head = stringify(encoding.head).slice(0, -"]}".length);
    const stale = this.#written.findIndex(
      ({ exchange, marked }, i) => marked !== (i === mark) || !same(exchange, exchanges[i]),
    );
    this.#written.length = head !== this.#head ? 0 : stale < 0 ? this.#written.length : stale;
    this.#head = head;

    let end = this.#written.at(-1)?.end ?? this.#write(head, 0);
    for (let i = this.#written.length; i < exchanges.length; i++) {
      const [exchange, marked] = [exchanges[i] as Exchange, i === mark];
      for (const item of encoding.items(exchange, marked)) {
        if (this.#bytes[end - 1] !== OPENING) end = this.#write(",", end);
        end = this.#write(stringify(item), end);
      }
      this.#written.push({ exchange, marked, end });
    }
    end = this.#write("]}", end);
    return this.#bytes.subarray(0, end);
  }

  #write(text: string, at: number): number {
    const end = at + Buffer.byteLength(text);
    if (end > this.#bytes.length) {
      const larger = Buffer.allocUnsafeSlow(end * 2);
      this.#bytes.copy(larger, 0, 0, at);
      this.#bytes = larger;
    }
    this.#bytes.write(text, at);
    return end;
  }
}

const OPENING = "[".charCodeAt(0);

function exchangesOf(messages: Message[]): Exchange[] {
  const exchanges: Exchange[] = [{ inputs: [] }];
  for (const message of messages) {
    if (message.role === "assistant") exchanges.push({ reply: message, inputs: [] });
    else exchanges.at(-1)?.inputs.push(message);
  }
  return exchanges;
}

function same({ reply, inputs }: Exchange, other: Exchange | undefined): boolean {
  return (
    inputs.length === other?.inputs.length &&
    reply === other.reply &&
    inputs.every((input, i) => input === other.inputs[i])
  );
}

/** Text that was cut through an emoji holds half a surrogate pair, for which providers refuse the whole request. */
function stringify(value: object): string {
  const json = JSON.stringify(value);
  return json.includes("\\ud")
    ? JSON.stringify(value, (_, inner) => (typeof inner === "string" ? inner.toWellFormed() : inner))
    : json;
}
