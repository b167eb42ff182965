import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { looksSecret } from "./secrets.ts";
import { bullet, cite, listMemories, type Memory, type NewMemory, saveMemory } from "./store.ts";
import { topicOf } from "./topics.ts";

export const LONGEST_FACT = 2000;
const SNAPSHOT_FACTS = 20;
const SNAPSHOT_CHARACTERS = 1000;

export function holdsSecret({ secrets }: Host, text: string): boolean {
  return secrets.isMasked(secrets.mask(text)) || looksSecret(text);
}

export function saveFact(host: Host, fact: Omit<NewMemory, "kind">): Memory {
  const text = fact.text.replace(/\s+/g, " ").trim();
  if (!text || text.length > LONGEST_FACT)
    throw new Failure(`A memory holds from 1 to ${LONGEST_FACT} characters. Keep longer text in a file.`);
  if (holdsSecret(host, text))
    throw new Failure("That looks like a password, key or card number, and Mori does not remember those.");
  return saveMemory(host, { ...fact, kind: "fact", text, topic: topicOf(text) });
}

/** The newest facts, for the system prompt. The others come up when a message calls for them. */
export function memorySnapshot(host: Host): string {
  let lines = "";
  for (const line of listMemories(host, "fact", SNAPSHOT_FACTS).map(cite).map(bullet)) {
    if (lines.length + line.length <= SNAPSHOT_CHARACTERS) lines += line;
  }
  return lines && `What you remember about the user:${lines}`;
}
