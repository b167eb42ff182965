import { Failure } from "../../host/failure.ts";
import type { Plan } from "../action.ts";
import type { Scope } from "../scope.ts";
import { Findings } from "./findings.ts";
import type { RunInput } from "./index.ts";
import { commandEnvironment, oneLine } from "./launch.ts";
import { walkScript } from "./parse/walk.ts";
import { judgePowerShell } from "./rules/powershell.ts";
import { runCommand } from "./run.ts";
import { sandboxStatus } from "./sandbox/status.ts";

/** Linux takes no single argument of more than 128 KiB. */
const MOST_BYTES = 100_000;
const NAMES_DATA =
  /MORI_HOME|\bmori\.db\b|\bmcp-server\.json\b|share\/mori\b|Support\\?\/Mori\b|\/proc\/\S{1,40}\/environ/;

export async function planCommand(input: RunInput, scope: Scope): Promise<Plan> {
  const { command } = input;
  const { host } = scope;
  if (command.includes("\0")) throw new Failure("A command cannot hold a NUL character.");
  if (Buffer.byteLength(command) > MOST_BYTES) {
    throw new Failure(`A command can be ${MOST_BYTES} bytes long at most. Put long text in a file with write_file.`);
  }
  const { active } = await sandboxStatus(host);
  const found = new Findings(scope, active);
  if (process.platform === "win32") found.note(judgePowerShell(command));
  else walkScript(command, found, commandEnvironment(host));
  if (NAMES_DATA.test(command) || command.includes(host.home)) found.askIfUnconfined("it names Mori's own data");
  if (input.outside_sandbox && active) found.ask("it asks to run outside the sandbox");

  return {
    summary: `Run ${oneLine(command)}`,
    preview: `${command}\n\n# In ${scope.cwd}. Once approved, it runs unconfined, with all your rights.`,
    effects: [{ kind: "exec", command, risk: found.risk }, ...found.effects],
    run: (context) => runCommand(input, found, scope, context),
  };
}
