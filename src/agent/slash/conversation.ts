// Commands about the conversation so far, and its running turn.
import type { Agent } from "../agent.ts";
import { type Command, takeNothing } from "../commands.ts";
import { countMessages, opensTurn } from "../context/cuts.ts";
import { epochAfter } from "../context/window.ts";
import { entriesOf, latestEntry, saveEntry } from "../entries.ts";
import { closeTask } from "../memory/ledger.ts";
import { type Account, formatCost, readMeter, today } from "../meter.ts";
import { Busy, isRunning } from "../running.ts";

function assertIdle(agent: Agent, session: string): void {
  if (isRunning(agent.host, session))
    throw new Busy("This conversation is in the middle of a turn. Wait for it, or /stop it.");
}

export const conversationCommands: Command[] = [
  {
    name: "usage",
    description: "Show the tokens and the cost of this conversation, and of today",
    run(_argument, { id }, { host }, alone) {
      const line = (title: string, account: Account): string => {
        const meter = readMeter(host, account);
        return `${title}: ${meter.calls} requests, ${meter.input} tokens in (${meter.cacheRead} cached), ${meter.output} out, ${formatCost(meter)}.`;
      };
      return {
        text: [...(alone ? [] : [line("This conversation", `session ${id}`)]), line("Today", today())].join("\n\n"),
      };
    },
  },
  {
    name: "compress",
    description: "Replace all but the last turn with a summary, in what the model is sent",
    run(argument, { id }, agent) {
      takeNothing("compress", argument);
      assertIdle(agent, id);
      const { host } = agent;
      const epoch = latestEntry(host, id, "epoch");
      const entries = epoch ? entriesOf(host, id, epoch) : [];
      const from = entries.findLast(opensTurn)?.id ?? 0;
      const dropped = entries.filter((entry) => entry.id < from);
      if (!epoch || dropped.length === 0) return { text: "There is nothing to compress yet." };
      saveEntry(host, id, "", epochAfter(epoch, { ...epoch, owed: from }));
      return {
        text: `From your next message on, a summary stands in for ${countMessages(dropped)} earlier messages. Your standing rules are kept word for word.`,
      };
    },
  },
  {
    name: "clear",
    description: "Start afresh: the model forgets this conversation so far",
    run(argument, { id }, agent) {
      takeNothing("clear", argument);
      assertIdle(agent, id);
      const { host } = agent;
      const epoch = latestEntry(host, id, "epoch");
      // An empty head never holds, so the next turn takes a new snapshot of memory too.
      const head = { instructions: "", about: "", tools: [], profiles: [] };
      const from = saveEntry(host, id, "", { kind: "steer" }).id + 1;
      saveEntry(host, id, "", epochAfter(epoch, { head, memory: "", summary: undefined, owed: undefined, from }));
      closeTask(host, id);
      return { text: "Cleared. The model starts afresh from here; the messages above stay for you to read." };
    },
  },
  {
    name: "stop",
    description: "Stop the running turn",
    async run(_argument, { id }, agent) {
      const running = agent.turn(id);
      await agent.stop(id);
      return { text: running ? "Stopped." : "Nothing is running." };
    },
  },
  {
    name: "pause",
    description: "Hold the running turn before its next step",
    run(_argument, { id }, agent) {
      agent.turn(id)?.pause();
      return { text: agent.turn(id) ? "Paused. Go on with /resume." : "Nothing is running." };
    },
  },
  {
    name: "resume",
    description: "Let a paused turn go on",
    run(_argument, { id }, agent) {
      agent.turn(id)?.resume();
      return { text: agent.turn(id) ? "Resumed." : "Nothing is running." };
    },
  },
];
