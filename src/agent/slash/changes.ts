// Commands about what a turn did to files.
import { type Command, takeNothing } from "../commands.ts";

const reverting = (direction: "undo" | "redo", description: string): Command => ({
  name: direction,
  description,
  async run(argument, { id }, agent, alone) {
    takeNothing(direction, argument);
    return (await import("../undo.ts")).undoTurn(agent, direction, alone ? {} : { session: id }, { notice: false });
  },
});

export const changeCommands: Command[] = [
  reverting("undo", "Revert the file changes of the latest turn"),
  reverting("redo", "Make the changes that were undone again"),
  {
    name: "changes",
    description: "List the latest turn's file changes, with diffs",
    run: async (_argument, { id }, { host }, alone) =>
      (await import("../undo.ts")).listChanges(host, alone ? {} : { session: id }),
  },
];
