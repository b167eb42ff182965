/** What a shell command's parse found wrong with it. */
export interface Risk {
  verdict: "ask" | "block";
  reason: string;
  /** It destroys something that undo cannot bring back. */
  irreversible?: boolean;
}

/** What an action will do. Permission, overlap, undo and proof all derive from these. Paths are absolute. */
export type Effect =
  | { kind: "read" | "write" | "mkdir" | "delete"; path: string }
  | { kind: "move"; from: string; to: string }
  | { kind: "fetch"; url: string }
  | { kind: "exec"; command: string; risk?: Risk }
  /** `via` is the channel, such as "email"; `to` is whoever receives it. */
  | { kind: "send" | "purchase" | "publish"; via: string; to: string[] }
  /** Deleting something that is not a file, such as a message in webmail. */
  | { kind: "discard"; what: string }
  | { kind: "control"; risky: boolean }
  | { kind: "foreign"; tool: string; hint: "read-only" | "destructive" | "none" }
  | { kind: "record"; store: "memory" | "board" | "drafts" }
  /** Something that only the person may decide, at every level, such as a standing grant. */
  | { kind: "consent"; reason: string }
  /** Starts a child loop, whose own calls are gated one by one. */
  | { kind: "delegate"; overlaps: boolean };

/** Whether a call with this effect may run beside others. */
export function overlaps(effect: Effect): boolean {
  if (effect.kind === "foreign") return effect.hint === "read-only";
  if (effect.kind === "delegate") return effect.overlaps;
  return effect.kind === "read" || effect.kind === "fetch";
}

/** The paths whose state the effect changes. */
export function changedPaths(effect: Effect): string[] {
  if (effect.kind === "move") return [effect.from, effect.to];
  return effect.kind === "write" || effect.kind === "mkdir" || effect.kind === "delete" ? [effect.path] : [];
}
