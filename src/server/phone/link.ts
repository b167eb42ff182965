// The paired Telegram chat. What comes in and what goes out both pass through SQLite, so a restart drops neither.
import { openBot } from "../../actions/messaging/chat/telegram.ts";
import type { Agent } from "../../agent/agent.ts";
import { explain } from "../../host/failure.ts";
import { isPhoneWanted, phoneTrouble } from "../services/phone.ts";
import { createApprovals } from "./approvals.ts";
import { handOver } from "./inbox.ts";
import { queueReplies, sendQueued } from "./replies.ts";
import { queueNews } from "./tell.ts";
import { receive } from "./updates.ts";
import { startWorker } from "./worker.ts";

/** A message that is on its way when Mori closes gets this long to be confirmed. */
const GRACE_MS = 2000;

/** Runs until Mori closes, or no chat is paired or pairing any more. */
export async function keepLink(agent: Agent, closing: AbortSignal): Promise<void> {
  const { host } = agent;
  const token = (): Promise<unknown> => host.secrets.get("TELEGRAM_BOT_TOKEN").catch(() => undefined);
  while (!closing.aborted && isPhoneWanted(host)) {
    const outdated = new AbortController();
    const used = token();
    const review = async (): Promise<void> => {
      if (!isPhoneWanted(host) || (await token()) !== (await used)) outdated.abort();
    };
    const unsubscribe = host.changes.on((topic) => topic === "messaging" && void review());
    await link(agent, review, AbortSignal.any([closing, outdated.signal])).finally(unsubscribe);
  }
}

async function link(agent: Agent, review: () => Promise<void>, signal: AbortSignal): Promise<void> {
  const { host } = agent;
  const approvals = createApprovals(agent);
  const late = new AbortController();
  signal.addEventListener("abort", () => setTimeout(() => late.abort(), GRACE_MS).unref());

  function report(error?: unknown): void {
    const [trouble, text] = [host.use(phoneTrouble), error ? host.secrets.mask(explain(error)) : undefined];
    if (trouble.text === text) return;
    trouble.text = text;
    if (text) host.log(`Telegram: ${text}`);
    host.changes.emit("messaging");
  }

  const inbox = startWorker(() => handOver(agent, signal), report, signal);
  async function speak(): Promise<boolean> {
    queueReplies(host);
    return (await sendQueued(host, signal, late.signal)) || approvals.showNext(signal);
  }
  async function listen(): Promise<boolean> {
    await review();
    await receive(host, await openBot(host), { approvals, onStored: inbox.wake }, signal);
    report();
    return true;
  }
  const [speaker, listener] = [startWorker(speak, report, signal), startWorker(listen, report, signal)];

  const subscriptions = [
    host.use(queueNews).on(speaker.wake),
    agent.events.on((event) => {
      const told = event.type === "entry" && (event.entry.kind === "end" || event.entry.kind === "notice");
      if (told || event.type === "question" || event.type === "answered") speaker.wake();
    }),
  ];
  await Promise.all([inbox.done, speaker.done, listener.done]);
  for (const unsubscribe of subscriptions) unsubscribe();
  report();
}
