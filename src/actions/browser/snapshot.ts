import { diffArrays } from "diff";
import type { Frame, Page } from "playwright-core";
import { outline } from "./page/outline.ts";
import { handleOf, inPage } from "./page/run.ts";

const MOST_FRAME_DEPTH = 4;
const FRAME_MS = 2000;
const MOST_EDITS = 400;

export interface Snapshot {
  /** Differs for each document. */
  id: number;
  url: string;
  title: string;
  lines: string[];
  takesPayment: boolean;
}

/** Refs are never used twice in a conversation, so an old one cannot work something else. */
export class Refs {
  next = 1;
  #spans: { from: number; to: number; frame: Frame }[] = [];

  /** Notes that the refs below `to` that were still free now lie in this frame. */
  claim(frame: Frame, to: number): void {
    if (to <= this.next) return;
    this.#spans = this.#spans.filter((span) => !span.frame.isDetached());
    this.#spans.push({ from: this.next, to, frame });
    this.next = to;
  }

  frameOf(ref: number): Frame | undefined {
    return this.#spans.findLast(({ from, to }) => from <= ref && ref < to)?.frame;
  }
}

/** The page with its frames in place. */
export async function takeSnapshot(page: Page, refs: Refs, urls = false): Promise<Snapshot> {
  let takesPayment = false;

  async function read(frame: Frame, depth: number): Promise<Omit<Snapshot, "url" | "takesPayment">> {
    const { id, title, text, next, frames, ...found } = await inPage(frame, outline, { next: refs.next, urls });
    refs.claim(frame, next);
    takesPayment ||= found.takesPayment;
    let lines = text ? text.split("\n") : [];
    for (const ref of depth < MOST_FRAME_DEPTH ? frames : []) {
      const inner = (await readChild(frame, ref, depth + 1)) ?? ["[still loading]"];
      lines = lines.flatMap((line) => {
        if (!line.includes(`[ref=e${ref}]`)) return line;
        const indent = " ".repeat(line.search(/\S/) + 1);
        return inner.length > 0 ? [`${line.split(" [ref=")[0]}:`, ...inner.map((each) => indent + each)] : [];
      });
    }
    return { id, title, lines };
  }

  /** A frame that is loading or busy must not hold up the page around it. */
  async function readChild(parent: Frame, ref: number, depth: number): Promise<string[] | undefined> {
    try {
      const frame = await (await handleOf(parent, ref))?.contentFrame();
      const late = new Promise((resolve) => setTimeout(resolve, FRAME_MS).unref());
      // Asked first for nothing, since an outline that came late would hand out refs that others had taken.
      const awake = frame && (await Promise.race([frame.evaluate("true"), late]));
      return awake ? (await read(frame, depth)).lines : undefined;
    } catch {
      return undefined;
    }
  }

  const top = await read(page.mainFrame(), 0);
  return { ...top, url: page.url(), takesPayment };
}

/** What changed, each change under the line before it. Nothing when the whole page would say it as briefly. */
export function describeChange(before: string[], after: string[]): string | undefined {
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const refOf = (line: string): string => /\[ref=e\d+\]/.exec(line)?.[0] ?? line;
  const renewed = new Set(parts.flatMap(({ added, value }) => (added ? value.map(refOf) : [])));
  const lines = parts.flatMap(({ added, removed, value }, at) => {
    if (added) return value.map((line) => `+ ${line}`);
    // A control that only changed shows once, as it is now.
    if (removed)
      return value
        .filter((line) => refOf(line) === line || !renewed.has(refOf(line)))
        .map((line) => `- ${brief(line)}`);
    const next = parts[at + 1];
    return next && refOf(next.value[0] ?? "") === next.value[0] ? [`  ${brief(value.at(-1) ?? "")}`] : [];
  });
  const text = lines.join("\n");
  return text.length <= after.reduce((size, line) => size + line.length, 0) * 0.7 ? text : undefined;
}

function brief(line: string): string {
  return line.length > 100
    ? `${line.slice(0, 70)}… ${/\[ref=e\d+\]/.exec(line)?.[0] ?? ""}`.trimEnd().toWellFormed()
    : line;
}

/** The lines that hold a text, each with its neighbours. */
export function excerpt(lines: string[], wanted: string): string[] {
  const hits = lines.map((line) => line.toLowerCase().includes(wanted.toLowerCase()));
  return lines.filter((_, at) => hits.slice(Math.max(0, at - 3), at + 2).includes(true));
}
