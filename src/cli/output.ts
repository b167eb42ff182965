// Writes are synchronous: all is out by the time the process exits, and no stream machinery is loaded at start-up.
import { writeSync } from "node:fs";
import { errorCode } from "../host/failure.ts";

function write(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // A reader such as `head` may leave early, which is no reason to abandon a turn halfway.
      if (errorCode(error) !== "EAGAIN") return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function print(text: string): void {
  write(1, text);
}

/** A line on standard error. */
export function remark(line: string): void {
  write(2, `${line}\n`);
}

/** Control characters in a model's or a page's text could repaint the terminal, and so fake an approval prompt. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, (character) =>
    character === "\r" ? "" : "\uFFFD",
  );
}
