import type { Profile } from "../actions/scope.ts";
import { explain } from "../host/failure.ts";
import { buildHead, findActions, TOOLLESS_INSTRUCTIONS } from "./context/head.ts";
import { turnContext } from "./context/turn-context.ts";
import { type Ending, type Head, latestEntry, type RouteEntry, type Saved, type UserEntry } from "./entries.ts";
import { type Loop, runLoop, Unfinished } from "./loop.ts";
import { memorySnapshot } from "./memory/facts.ts";
import { openTask } from "./memory/ledger.ts";
import type { Occasion } from "./proof/honesty.ts";
import { type Proof, prove } from "./proof/prove.ts";
import { NEEDS_TOOLS, NeedsTools, screened } from "./proof/screen.ts";
import { type Model, ProviderError } from "./providers/model.ts";
import { fastModel, resolveModel } from "./providers/resolve.ts";
import { chooseRoute } from "./router.ts";
import { isSmall, toolsFor } from "./small-models.ts";
import { textOf } from "./transcript.ts";
import type { Turn } from "./turn.ts";

const PROFILES: Record<string, () => Promise<Profile>> = {
  browser: async () => (await import("../actions/browser/profile.ts")).browserProfile,
  computer: async () => (await import("../actions/desktop/profile.ts")).computerProfile,
};

/** What a turn has said so far, to be held against what it did. */
interface Said extends Occasion {
  replies: string[];
  /** A false claim was kept from the person. */
  blocked: boolean;
}

/** Answers the message that the turn opened with, and proves the result. */
export async function respond(turn: Turn, message: Saved<UserEntry>): Promise<Ending> {
  const said: Said = { scope: turn.scope, request: message.text, began: message.at, replies: [], blocked: false };
  let proof: Proof | undefined;
  let error: string | undefined;
  let trouble: Ending["trouble"];
  try {
    proof = await work(turn, message, said);
  } catch (thrown) {
    if (thrown instanceof Unfinished) said.replies.push(thrown.reply);
    if (thrown instanceof ProviderError) trouble = thrown.trouble;
    if (!turn.signal.aborted) error = explain(thrown);
  }
  turn.closing = true;
  const { holds, corrections, verdict, findings } = proof ?? (await prove(said.replies, said));
  const failed = error || said.blocked || !holds;
  const status = turn.scope.evidence.refused ? "refused" : turn.signal.aborted ? "stopped" : failed ? "failed" : "done";
  return { kind: "end", status, error, trouble, corrections: corrections.map(({ text }) => text), verdict, findings };
}

async function work(turn: Turn, message: Saved<UserEntry>, said: Said): Promise<Proof | undefined> {
  const { agent, thread, session } = turn;
  const { host } = agent;
  const chosen = turn.options.model ?? session.model ?? undefined;
  const { model, notice } = await resolveModel(host, chosen, turn.signal);
  turn.model = model;
  if (notice) thread.append({ kind: "notice", text: notice });

  const { agentMode, smartRouting } = host.settings.get();
  const wanted = chooseRoute(message.text, { hasAttachments: Boolean(message.attachments), midWork: isMidWork(turn) });
  const conversation = smartRouting && wanted === "chat";
  const route = wanted === "chat" ? "tools" : wanted;
  const last = latestEntry(host, session.id, "epoch");
  // A profile stays once it has been used, since taking its tools away again would lose the cache.
  const names = [...new Set([...(last?.head.profiles ?? []), route])];
  const profiles = await Promise.all(names.flatMap((name) => PROFILES[name]?.() ?? []));
  const extra = await findActions(
    profiles.flatMap(({ actions = [] }) => actions),
    turn.scope,
  );
  const head = await buildHead(turn.scope, profiles, [...toolsFor(model, agent.actions.advertised()), ...extra]);
  thread.append({
    kind: "context",
    text: turnContext(
      turn.scope,
      message.text,
      conversation || !agentMode ? "chat" : isSmall(model) ? "tools" : route,
      !last,
    ),
  });

  if (conversation || !agentMode) {
    const talker = conversation && !chosen ? await fastModel(host, model) : model;
    if (await talk(turn, talker, head, said, agentMode)) return undefined;
  }
  openTask(host, session.id, message.text);
  const loop = await begin(turn, route, model, head, { computer: profiles.some(({ computer }) => computer) });
  return act(loop, said, route === "task");
}

async function begin(
  turn: Turn,
  route: RouteEntry["route"],
  model: Model,
  head: Head,
  more: { computer?: boolean; toolless?: string },
): Promise<Loop> {
  const { thread, stage } = turn;
  thread.append({ kind: "route", route, model: model.id, stage, window: model.contextWindow });
  const loop = turn.loop({
    thread,
    model,
    scope: turn.scopeFor(model),
    head,
    memory: () => memorySnapshot(turn.agent.host),
    ...more,
  });
  await loop.window.catchUp();
  return loop;
}

/** A reply without tools. Says whether that settled the turn; if not, the strong model takes it over, with tools. */
async function talk(turn: Turn, model: Model, head: Head, said: Said, canHandOver: boolean): Promise<boolean> {
  const handOver = ` If the request needs files, programs, the web or saved memories, answer with ${NEEDS_TOOLS} alone.`;
  const loop = await begin(turn, "chat", model, head, {
    toolless: TOOLLESS_INSTRUCTIONS + (canHandOver ? handOver : ""),
  });
  try {
    const guarded = screened(loop.model, said, () => (said.blocked = true));
    const options = canHandOver ? { effort: "none" as const } : loop.options;
    do await runLoop({ ...loop, model: guarded, options });
    while (loop.window.steered && !canHandOver);
    // A message that came meanwhile may be a task.
    return !loop.window.steered;
  } catch (error) {
    const fastOneRefused = error instanceof ProviderError && error.trouble === "rejected" && model !== turn.model;
    if (!(error instanceof NeedsTools) && !fastOneRefused) throw error;
    if (!canHandOver) throw new Unfinished("That needs tools, and agent mode is off. Turn it on with /agent on.", "");
    return false;
  }
}

/** The tool loop. A clear task gets one attempt to repair what its proof finds wanting. */
async function act(loop: Loop, said: Said, mayRepair: boolean): Promise<Proof> {
  for (let repair = mayRepair; ; ) {
    said.replies.push(await runLoop(loop));
    const proof = await prove(said.replies, said);
    if (loop.window.steered) continue;
    // The model is never pressed to send, or to get round a refusal.
    const faults = proof.corrections.filter(({ deed }) => deed !== "send").map(({ text }) => text);
    if (proof.verdict && proof.findings.some(({ state }) => state === "failed")) faults.push(proof.verdict);
    if (!repair || faults.length === 0 || loop.scope.evidence.refused || loop.budget.left <= 0) return proof;
    repair = false;
    loop.thread.append({
      kind: "notice",
      text: "The result did not pass verification. Mori is trying once to repair it.",
    });
    loop.thread.tell(
      `${faults.join("\n")}\nMake that true now with your tools, or tell the user plainly what is not done.`,
    );
  }
}

function isMidWork({ agent: { host }, session }: Turn): boolean {
  const reply = latestEntry(host, session.id, "assistant");
  if (!reply) return false;
  const asked =
    latestEntry(host, session.id, "route")?.route !== "chat" && /\?\W*$/.test(textOf(reply.parts).slice(-20));
  return asked || latestEntry(host, session.id, "result")?.turn === reply.turn;
}
