import { explain, Failure } from "../host/failure.ts";
import type { Agent } from "./agent.ts";
import type { Session } from "./sessions.ts";

/** What a slash command gives: an answer for the person, or a message to send in the command's place. */
export type CommandResult = { text: string; failed?: boolean } | { prompt: string };

export interface Command {
  /** Without the slash. */
  name: string;
  /** How its arguments are written, such as "[provider/model]". */
  usage?: string;
  description: string;
  /** `alone`: no conversation goes on after it, as with `mori run` without `--session`, so it is about all of them. */
  run(argument: string, session: Session, agent: Agent, alone?: boolean): CommandResult | Promise<CommandResult>;
}

export interface Invocation {
  command: Command;
  argument: string;
}

/** Only a slash followed by a known name is a command; a path or other prose is not. */
export function parseCommand(text: string, commands: Command[]): Invocation | undefined {
  const [, name, argument = ""] = /^\s*\/(\S+)(?:\s+(.*))?$/s.exec(text) ?? [];
  const command = commands.find((command) => command.name.toLowerCase() === name?.toLowerCase());
  return command && { command, argument: argument.trim() };
}

/** "/clear the cache" or "/undo 3" asks for something other than what the command would do. */
export function takeNothing(name: string, argument: string): void {
  if (argument) throw new Failure(`/${name} takes nothing after it. For a request to Mori, leave out the slash.`);
}

export async function runCommand(
  { command, argument }: Invocation,
  session: Session,
  agent: Agent,
  alone?: boolean,
): Promise<CommandResult> {
  try {
    return await command.run(argument, session, agent, alone);
  } catch (error) {
    return { text: explain(error), failed: true };
  }
}
