// The conversation as a model sees it, in no vendor's format.
import type { Image } from "../actions/action.ts";

/** `opaque` holds what a provider needs back unchanged, such as a signature. Only its own model gets it. */
export interface Text {
  type: "text";
  text: string;
  opaque?: unknown;
}

export interface Reasoning {
  type: "reasoning";
  text: string;
  opaque?: unknown;
}

export interface ToolCall {
  type: "call";
  id: string;
  name: string;
  /** The arguments exactly as they were streamed, which may be cut short or invalid. */
  json: string;
  opaque?: unknown;
}

export type ReplyPart = Text | Reasoning | ToolCall;

export interface UserMessage {
  role: "user";
  text: string;
  images?: Image[];
}

export interface AssistantMessage {
  role: "assistant";
  parts: ReplyPart[];
  /** `provider/model` of the model that wrote it. */
  model: string;
}

export interface ToolMessage {
  role: "tool";
  call: string;
  text: string;
  failed: boolean;
  images?: Image[];
}

/** Never changed once made, so an adapter may remember a message's encoding by its identity. */
export type Message = UserMessage | AssistantMessage | ToolMessage;

export function textOf(parts: ReplyPart[]): string {
  return parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

export function callsOf(parts: ReplyPart[]): ToolCall[] {
  return parts.filter((part) => part.type === "call");
}

/** A call's arguments, or `undefined` unless they are one whole JSON object. No arguments at all count as `{}`. */
export function argumentsOf({ json }: ToolCall): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json.trim() || "{}");
    return typeof value === "object" && value !== null && !Array.isArray(value)
      ? (value as Record<string, unknown>)
      : undefined;
  } catch {
    return undefined;
  }
}
