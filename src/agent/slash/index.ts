import type { Command } from "../commands.ts";
import { changeCommands } from "./changes.ts";
import { choiceCommands } from "./choices.ts";
import { conversationCommands } from "./conversation.ts";
import { knowledgeCommands } from "./knowledge.ts";

const help: Command = {
  name: "help",
  description: "List the commands",
  run(_argument, _session, agent) {
    const lines = agent
      .commands()
      .map(({ name, usage, description }) => `- \`/${name}${usage ? ` ${usage}` : ""}\` ${description}`);
    return {
      text: `${lines.join("\n")}\n\nStart a message with a stage, as in "forge: …", to use it for that one turn.`,
    };
  },
};

export const builtinCommands: Command[] = [
  help,
  ...choiceCommands,
  ...conversationCommands,
  ...changeCommands,
  ...knowledgeCommands,
];
