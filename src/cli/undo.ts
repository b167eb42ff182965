import { changedTurns } from "../actions/undo/changes.ts";
import { listChanges, undoTurn } from "../agent/undo.ts";
import { withEngine } from "./lifetime.ts";
import { print, printable, remark } from "./output.ts";
import { EXIT, readFlags, UsageError } from "./usage.ts";

const MOST_TURNS = 10;

export function main(args: string[]): Promise<number> {
  const { values } = readFlags(
    args,
    { session: { type: "string" }, turn: { type: "string" }, redo: { type: "boolean" }, list: { type: "boolean" } },
    0,
  );
  const { redo, list, ...which } = values;
  if (redo && list) throw new UsageError("Give --redo or --list, not both.");

  return withEngine(async (agent) => {
    if (!list) {
      const { text, failed } = await undoTurn(agent, redo ? "redo" : "undo", which);
      if (failed) remark(printable(text));
      else print(`${printable(text)}\n`);
      return failed ? EXIT.failed : EXIT.done;
    }
    const { text, turn } = await listChanges(agent.host, which);
    const others = changedTurns(agent.host, { ...which, limit: MOST_TURNS })
      .filter((other) => other.turn !== turn)
      .map(({ turn, at, state, title }) => `${turn}  ${new Date(at).toLocaleString("sv")}  ${state}  ${title}`);
    print(printable([text, ...(others.length > 0 ? ["\nOther turns, for --turn:", ...others] : []), ""].join("\n")));
    return EXIT.done;
  });
}
