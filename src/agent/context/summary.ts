import type { Saved, Summary } from "../entries.ts";
import { excerpt } from "../excerpt.ts";
import { type Model, ProviderError } from "../providers/model.ts";
import { textOf } from "../transcript.ts";
import { type Assignment, reflect } from "./reflect.ts";
import { keepRules } from "./rules.ts";

const MOST_WORDS = 199;
const MOST_CHARACTERS = 1800;
const RESULT_EXCERPT = 400;
const MESSAGE_EXCERPT = 4000;
const LARGEST_PART = 200_000;

const INSTRUCTION =
  "Write the summary of the whole conversation so far, in under 200 words: its goals, decisions, file paths, what is done and what is left. " +
  "After it, for each standing instruction that the user gave, a line `RULE: their exact words`.";

/**
 * Folds entries into the running summary, in parts that the model can take. Where it refuses, the entries are pruned to
 * their first lines instead. `also` rides along on the last request.
 */
export async function summarise(
  model: Model,
  previous: Summary | undefined,
  entries: Saved[],
  signal: AbortSignal,
  also: Assignment[] = [],
): Promise<Summary> {
  const said = entries.flatMap((entry) => (entry.kind === "user" && !entry.relayed ? [entry.text] : []));
  const parts = inParts(entries.map(digest).filter(Boolean), Math.min(LARGEST_PART, model.contextWindow));
  const named: string[] = [];
  let text = previous?.text ?? "";
  for (const [i, lines] of parts.entries()) {
    let written = "";
    const summary: Assignment = {
      instruction: INSTRUCTION,
      material: `<summary_so_far>\n${text}\n</summary_so_far>\n<conversation>\n${lines.join("\n")}\n</conversation>`,
      take(answer) {
        written = answer.prose;
        named.push(...answer.lines("RULE"));
      },
    };
    await reflect(model, [summary, ...(i === parts.length - 1 ? also : [])], signal).catch((error: unknown) => {
      // A wrong key or an outage passes, while what is pruned is lost for good.
      const refused = error instanceof ProviderError && (error.trouble === "rejected" || error.trouble === "overflow");
      if (!refused || also.length > 0) throw error;
    });
    text = written ? shorten(written) : pruned(text, lines);
  }
  return { text, rules: keepRules(previous?.rules ?? [], said, named) };
}

/** Outside text is left out: in a summary it would lose its marking as data. */
export function digest(entry: Saved): string {
  switch (entry.kind) {
    case "user":
      return `User: ${excerpt(entry.text, MESSAGE_EXCERPT)}`;
    case "assistant":
      return textOf(entry.parts) && `Mori: ${excerpt(textOf(entry.parts), MESSAGE_EXCERPT)}`;
    case "result":
      return `Action: ${excerpt(entry.summary, 200)} (${entry.status})${entry.outside ? "" : `: ${excerpt(entry.text, RESULT_EXCERPT)}`}`;
    case "end":
      return [entry.error, ...entry.corrections, entry.verdict].filter(Boolean).join(" ");
    default:
      return "";
  }
}

function inParts(lines: string[], size: number): string[][] {
  const parts: string[][] = [];
  let filled = size;
  for (const line of lines.map((line) => excerpt(line, size))) {
    if (filled + line.length > size) {
      parts.push([]);
      filled = 0;
    }
    parts.at(-1)?.push(line);
    filled += line.length;
  }
  return parts;
}

function shorten(text: string): string {
  return text.split(/\s+/).slice(0, MOST_WORDS).join(" ").slice(0, MOST_CHARACTERS).toWellFormed();
}

function pruned(previous: string, lines: string[]): string {
  const words = lines.flatMap((line) => line.split(" ").slice(0, 12));
  const earlier = previous.split(" ").slice(0, MOST_WORDS / 2);
  return shorten([...earlier, ...words.slice(earlier.length - MOST_WORDS)].join(" ").trim());
}
