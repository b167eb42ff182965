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
  run(argument: string, session: Session, agent: Agent): CommandResult | Promise<CommandResult>;
}

export const builtinCommands: Command[] = [];

/** Only a slash followed by a known name is a command; a path or other prose is not. */
export function parseCommand(text: string, commands: Command[]): { command: Command; argument: string } | undefined {
  const [, name, argument = ""] = /^\s*\/(\S+)(?:\s+(.*))?$/s.exec(text) ?? [];
  const command = commands.find((command) => command.name.toLowerCase() === name?.toLowerCase());
  return command && { command, argument: argument.trim() };
}
