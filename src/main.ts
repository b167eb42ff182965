import { EXIT, UsageError } from "./cli/usage.ts";
import { explain } from "./host/failure.ts";

interface Command {
  /** Resolves with the exit status. */
  main(args: string[]): number | Promise<number>;
}

/** Each start loads only what its command needs. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  run: () => import("./cli/run.ts"),
  do: () => import("./cli/do.ts"),
  gate: () => import("./cli/gate.ts"),
  undo: () => import("./cli/undo.ts"),
  doctor: () => import("./cli/doctor.ts"),
};

async function main(args: string[]): Promise<number> {
  const [name = "", ...rest] = args;
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (flags.includes("--help") || flags.includes("-h") || name === "help")
    return (await import("./cli/help.ts")).help();
  if (name === "--version" || name === "-v") return (await import("./cli/help.ts")).version();
  if (name === "" || name.startsWith("-")) return (await import("./cli/app.ts")).main(args);
  const load = Object.hasOwn(COMMANDS, name) && COMMANDS[name];
  if (!load) throw new UsageError(`There is no command "${name}".`);
  return (await load()).main(rest);
}

const status = await main(process.argv.slice(2)).catch((error: unknown) => {
  const wrongUsage = error instanceof UsageError;
  console.error(`mori: ${explain(error)}${wrongUsage ? " See mori --help." : ""}`);
  return wrongUsage ? EXIT.usage : EXIT.failed;
});
// Exiting outright keeps an idle socket from holding the process.
process.exit(status);
