import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { cite, listMemories, type Memory, type NewMemory, saveMemory } from "./store.ts";
import { topicOf } from "./topics.ts";

export const LONGEST_FACT = 2000;
const SNAPSHOT_FACTS = 20;
const SNAPSHOT_CHARACTERS = 1000;

const SECRET = [
  /\b(pass(word|code|phrase)|pin|api[ _-]?key|(access|auth|api) token|cvv)\b[^.\n]{0,40}?(\bis\b|[:=])\s*["']?(?!(in|on|kept|stored|saved|the|a|not)\b)\S{3,}/i,
  /\b(sk|pk|gsk|xai|ghp|gho|glpat|xox[abp])[-_][\w-]{16,}|\bAKIA[A-Z0-9]{16}\b|\bAIza[\w-]{30,}|\beyJ[\w-]{10,}\.[\w-]{10,}|PRIVATE KEY-----/,
  /\b[3-6]\d{3}([ -]?)\d{4}\1\d{4}\1\d{3,4}\b|\b\d{3}-\d{2}-\d{4}\b|:\/\/[^\s:/]+:[^\s@/]+@/,
];

export function holdsSecret({ secrets }: Host, text: string): boolean {
  return secrets.isMasked(secrets.mask(text)) || SECRET.some((pattern) => pattern.test(text));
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
  for (const line of listMemories(host, "fact", SNAPSHOT_FACTS).map(cite)) {
    if (lines.length + line.length <= SNAPSHOT_CHARACTERS) lines += `\n- ${line}`;
  }
  return lines && `What you remember about the user:${lines}`;
}
