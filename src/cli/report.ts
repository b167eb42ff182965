import type { Agent } from "../agent/agent.ts";
import type { ChatEntry } from "../agent/entries.ts";
import type { Event } from "../agent/events.ts";
import { formatCost, readMeter } from "../agent/meter.ts";
import { STAGES } from "../agent/stages.ts";
import { print, printable, remark } from "./output.ts";

const DETAIL = 300;

/** Prints a turn: the reply and its verdict to standard output, progress to standard error. */
export function report(agent: Agent, session: string): (event: Event) => void {
  let midLine = false;
  function say(text: string): void {
    if (text === "") return;
    print(printable(text));
    midLine = !text.endsWith("\n");
  }
  function note(line: string): void {
    if (midLine) say("\n");
    remark(printable(line));
  }

  function show(entry: ChatEntry): void {
    if (entry.kind === "route") note(`[${entry.route}] ${entry.model}, ${STAGES[entry.stage].name}`);
    // Outside a turn, a notice is a slash command's answer, and so the reply.
    else if (entry.kind === "notice") agent.turn(session) ? note(entry.text) : say(`${entry.text}\n`);
    else if (entry.kind === "assistant" && midLine) say("\n");
    else if (entry.kind === "result" && entry.action === "update_plan") note(entry.text.replace(/^/gm, "  "));
    else if (entry.kind === "result" && entry.status !== "done")
      note(`  ${entry.status}: ${entry.text.trim().slice(0, DETAIL)}`);
    else if (entry.kind === "end") {
      for (const line of [...entry.corrections, entry.verdict]) if (line) say(`\n${line}\n`);
      const meter = readMeter(agent.host, `turn ${entry.turn}`);
      if (meter.calls > 0)
        note(
          `[${meter.input} tokens in, ${meter.cacheRead} of them cached, ${meter.output} out, ${formatCost(meter)}]`,
        );
      if (entry.error) note(`mori: ${entry.error}`);
      if (entry.status === "stopped") note("Stopped.");
    }
  }

  return (event) => {
    if (event.type === "action") note(`${event.session === session ? "" : "  "}> ${event.summary}`);
    if (event.session !== session) return;
    if (event.type === "entry") show(event.entry);
    else if (event.type === "delta" && event.part === "text") say(event.text);
    else if (event.type === "delta" && event.part === "retry") note(event.text);
  };
}
