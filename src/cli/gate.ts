import { resolve } from "node:path";
import * as z from "zod";
import { judge } from "../actions/gate/policy.ts";
import { createScope } from "../actions/scope.ts";
import { workingFolder } from "../agent/sessions.ts";
import { withEngine } from "./lifetime.ts";
import { answerLines } from "./lines.ts";
import { EXIT, readFlags, UsageError } from "./usage.ts";

export function main(args: string[]): Promise<number> {
  const { values, positionals } = readFlags(args, { cwd: { type: "string" } });
  const given = positionals.join(" ");
  if (!given) throw new UsageError("Give a shell command in quotes, or - to read commands from standard input.");

  return withEngine(async ({ host, actions }, signal) => {
    const scope = createScope({
      host,
      actions,
      caller: "person",
      cwd: workingFolder(host, resolve(values.cwd ?? ".")),
    });
    const runCommand = await actions.find("run_command");
    // A plan changes nothing, and this one is never run.
    async function classify({ command }: { command: string }): Promise<{ verdict: string; reason: string }> {
      const ruling = await judge((await runCommand?.plan({ command }, scope))?.effects ?? [], scope);
      return { verdict: ruling.kind, reason: ruling.kind === "allow" ? "it is of no risky kind" : ruling.reason };
    }

    if (given === "-")
      await answerLines(z.object({ command: z.string() }), signal, classify, (reason) => ({ verdict: "ask", reason }));
    else console.log(Object.values(await classify({ command: given })).join(": "));
    return EXIT.done;
  });
}
