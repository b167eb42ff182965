import { childEnvironment, startChild } from "../../host/processes.ts";
import type { Plan } from "../action.ts";
import type { Scope } from "../scope.ts";
import type { RunInput } from "./index.ts";

export function planCommand({ command }: RunInput, { host, cwd }: Scope): Plan {
  return {
    summary: `Run ${command}`,
    preview: command,
    effects: [{ kind: "exec", command, risk: { verdict: "ask", reason: "the command was not judged" } }],
    async run({ signal }) {
      const env = childEnvironment(host);
      const child = startChild(host, "bash", ["-c", command], { cwd, env, signal, stdio: ["ignore", "pipe", "pipe"] });
      let text = "";
      for (const stream of [child.process.stdout, child.process.stderr]) stream?.on("data", (more) => (text += more));
      const { code } = await child.exited;
      await child.gone;
      return { text: `${text}[exit code ${code}]`, failed: code !== 0 };
    },
  };
}
