import { Failure } from "../../../host/failure.ts";

export interface ChatInput {
  text: string;
  attachments?: string[];
}

export const TELEGRAM_TEXT = 4096;
const MOST_PARTS = 50;
/** More than the longest emoji takes. */
const LOOK_AROUND = 64;

export function splitMessage({ text, attachments = [] }: ChatInput, most: number): string[] {
  if (!text.trim() && attachments.length === 0) throw new Failure("The message is empty. Give a text or a file.");
  if (text.length > most * MOST_PARTS)
    throw new Failure(`The text is over the limit of ${most * MOST_PARTS} characters. Attach it as a file.`);
  return splitText(text, most);
}

/** Cuts text into parts of at most `most` UTF-16 units: between paragraphs, lines or words where it can. None is blank. */
export function splitText(text: string, most: number): string[] {
  const parts: string[] = [];
  for (let at = 0; at < text.length; ) {
    const length = text.length - at <= most ? most : cut(text.slice(at, at + most + LOOK_AROUND), most);
    parts.push(text.slice(at, at + length));
    at += length;
  }
  return parts.filter((part) => part.trim());
}

function cut(text: string, most: number): number {
  for (const gap of ["\n\n", "\n", " "]) {
    const at = text.lastIndexOf(gap, most - gap.length);
    if (at > most / 2) return at + gap.length;
  }
  return (
    new Intl.Segmenter().segment(text).containing(most)?.index || (text.slice(0, most).isWellFormed() ? most : most - 1)
  );
}
