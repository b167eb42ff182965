import type { Result } from "../actions/dispatch.ts";
import { sha256 } from "../host/digest.ts";
import type { ToolCall } from "./transcript.ts";

export const WARN_AT = 3;

/** Counts how often a call has come back with the same result. Anything new in between starts the counts again. */
export function countRepeats(): (call: ToolCall, result: Result) => number {
  const seen = new Set<string>();
  const counts = new Map<string, number>();
  return ({ name, json }, { text, images = [] }) => {
    const key = sha256([name, json, text, ...images.map(({ data }) => data)].join("\0"));
    if (!seen.has(key)) counts.clear();
    seen.add(key);
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count;
  };
}
