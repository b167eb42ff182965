import type { Effect } from "../effect.ts";
import type { Rung } from "../question.ts";
import type { Scope } from "../scope.ts";
import { judgeAddress } from "./addresses.ts";
import { judgeRead, judgeWrite } from "./files.ts";
import { hasGrant, sendGrant } from "./grants.ts";
import { ALLOW, ask, block, type Grant, type Verdict } from "./verdict.ts";

export type Ruling =
  { kind: "allow" } | { kind: "block"; reason: string } | { kind: "ask"; reason: string; rung: Rung; grants: Grant[] };

const SAFE_EFFECTS = new Set<Effect["kind"]>(["read", "fetch", "record", "delegate", "consent"]);
const RUNGS: Rung[] = ["typed", "each", "click"];
const MOST_REASONS = 3;

/** What the gate makes of a plan's effects. The strictest wins. */
export async function judge(effects: Effect[], scope: Scope): Promise<Ruling> {
  const verdicts: Verdict[] = [];
  for (const effect of effects) verdicts.push(...(await judgeEffect(effect, scope)));
  const blocked = verdicts.find((verdict) => verdict.kind === "block");
  if (blocked) return blocked;
  if (scope.level() === "safe" && !effects.every(isSafe)) {
    return {
      kind: "block",
      reason: "the permission level is Safe, which only reads; the user can raise it with /autonomy",
    };
  }

  const asks = verdicts
    .filter((verdict) => verdict.kind === "ask")
    .filter(({ grant }) => !grant || !hasGrant(scope.host, grant));
  const rung = RUNGS.find((rung) => asks.some((verdict) => verdict.rung === rung));
  if (!rung) return { kind: "allow" };
  const reasons = [...new Set(asks.map(({ reason }) => reason))];
  const more = reasons.length > MOST_REASONS ? [`${reasons.length - MOST_REASONS} more`] : [];
  const grants = new Map(asks.flatMap(({ grant }) => (grant ? [[grant.key, grant] as const] : [])));
  const rememberable = rung === "click" && asks.every(({ grant }) => grant);
  return {
    kind: "ask",
    rung,
    reason: [...reasons.slice(0, MOST_REASONS), ...more].join("; "),
    grants: rememberable ? [...grants.values()] : [],
  };
}

function isSafe(effect: Effect): boolean {
  // Drafts are kept in the user's mailbox, not in Mori.
  return SAFE_EFFECTS.has(effect.kind) && !(effect.kind === "record" && effect.store === "drafts");
}

async function judgeEffect(effect: Effect, scope: Scope): Promise<Verdict[]> {
  switch (effect.kind) {
    case "read":
      return [judgeRead(effect.path, scope)];
    case "write":
    case "mkdir":
      return [judgeWrite(effect.path, scope, { empty: effect.kind === "mkdir" })];
    case "move":
      return [judgeWrite(effect.from, scope, { entry: true }), judgeWrite(effect.to, scope, { entry: true })];
    case "delete":
      return [ask("each", "it deletes files"), judgeWrite(effect.path, scope, { entry: true })];
    case "discard":
      return [ask("each", `it deletes ${effect.what}`)];
    case "fetch":
      return [await judgeAddress(effect.url, scope)];
    case "exec": {
      const { risk } = effect;
      if (!risk) return [ALLOW];
      return [risk.verdict === "block" ? block(risk.reason) : ask(risk.irreversible ? "typed" : "each", risk.reason)];
    }
    case "send": {
      const { host, job } = scope;
      const standing =
        job && effect.to.length > 0 && effect.to.every((to) => hasGrant(host, sendGrant(effect.via, to), job));
      return [standing ? ALLOW : ask("each", `it sends to ${effect.to.join(", ")}`)];
    }
    case "publish":
      return [ask("each", `it publishes on ${effect.to.join(", ")}`)];
    case "purchase":
      return [ask("typed", `it places an order with ${effect.to.join(", ")}`)];
    case "control":
      return [
        effect.risky && scope.level() !== "auto" ? ask("each", "it works the screen, the mouse or the keys") : ALLOW,
      ];
    case "foreign": {
      const { tool, hint } = effect;
      if (hint === "read-only") return [ALLOW];
      if (hint === "destructive")
        return [ask("typed", `the tool ${tool} says that it can destroy data, which undo cannot restore`)];
      return [
        ask("click", `the tool ${tool} may change things outside Mori`, { key: `tool ${tool}`, label: `Use ${tool}` }),
      ];
    }
    case "record": {
      const planted = effect.store === "memory" && scope.evidence.outside.length > 0;
      return [
        planted ? ask("each", "outside text was read in this turn, and it may have suggested this memory") : ALLOW,
      ];
    }
    case "consent":
      return [ask("each", effect.reason)];
    case "delegate":
      return [ALLOW];
  }
}
