import type { AssistantMessage, Message, ReplyPart, ToolCall, ToolMessage } from "../transcript.ts";

const CANCELLED =
  "Cancelled: the turn ended before this call returned. Check whether it took effect before you repeat it.";

/**
 * The last defence against a transcript that a provider would refuse. Afterwards it starts with a user message,
 * nothing in it is empty, and each call is followed by exactly one result before any other message.
 * A healthy transcript comes back with the very same messages.
 */
export function sanitize(messages: Message[]): { messages: Message[]; repairs: string[] } {
  const clean: Message[] = [];
  const repairs: string[] = [];
  const used = new Set<string>();
  /** From the id that a result will name to the id that its call has now. */
  let unanswered = new Map<string, string>();
  let held: Message[] = [];

  function closeCalls(): void {
    for (const call of unanswered.values()) {
      repairs.push(`answered call ${call} as cancelled`);
      clean.push({ role: "tool", call, text: CANCELLED, failed: true });
    }
    clean.push(...held);
    unanswered = new Map();
    held = [];
  }

  function addResult(message: ToolMessage): void {
    const call = unanswered.get(message.call);
    if (call === undefined) return void repairs.push(`dropped the orphan result of ${message.call}`);
    unanswered.delete(message.call);
    if (held.length > 0) repairs.push(`moved the result of ${message.call} ahead of a user message`);
    if (!message.text.trim()) repairs.push(`filled the empty result of ${message.call}`);
    const text = message.text.trim() ? message.text : "(no output)";
    clean.push(text === message.text && call === message.call ? message : { ...message, call, text });
    if (unanswered.size === 0) closeCalls();
  }

  function addReply(message: AssistantMessage): void {
    const parts = usableParts(message.parts);
    if (!parts.some(({ type }) => type !== "reasoning")) return void repairs.push("dropped an empty assistant message");
    if (parts.length < message.parts.length) repairs.push("dropped an empty block or a repeated call id");
    closeCalls();
    if (clean.length === 0) {
      repairs.push("put a user message first");
      clean.push({ role: "user", text: "(The conversation began earlier.)" });
    }
    const named = parts.map((part) => (part.type === "call" ? openCall(part) : part));
    clean.push(message.parts.every((part, i) => part === named[i]) ? message : { ...message, parts: named });
  }

  /** An id must be unique in the whole request, and some servers start theirs afresh in each reply. */
  function openCall(call: ToolCall): ToolCall {
    const id = used.has(call.id) ? `again_${used.size}` : call.id;
    if (id !== call.id) repairs.push(`renamed the repeated call ${call.id} to ${id}`);
    used.add(id);
    unanswered.set(call.id, id);
    return id === call.id ? call : { ...call, id };
  }

  for (const message of messages) {
    if (message.role === "tool") addResult(message);
    else if (message.role === "assistant") addReply(message);
    else if (!message.text.trim() && !message.images?.length) repairs.push("dropped an empty user message");
    else (unanswered.size > 0 ? held : clean).push(message);
  }
  closeCalls();
  return { messages: clean, repairs };
}

/** Empty reasoning stays: its signature is what the provider wants back. */
function usableParts(parts: ReplyPart[]): ReplyPart[] {
  const ids = new Set<string>();
  return parts.filter((part) => {
    if (part.type === "call") return part.id !== "" && !ids.has(part.id) && ids.add(part.id);
    return part.type === "reasoning" || part.text.trim() !== "";
  });
}
