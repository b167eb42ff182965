// Commands that show or change how a conversation works.
import { resolvePath } from "../../actions/paths.ts";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { type Level, type Settings, Stage } from "../../host/settings.ts";
import type { Command } from "../commands.ts";
import { resolveModel } from "../providers/resolve.ts";
import { type Session, updateSession } from "../sessions.ts";
import { STAGES } from "../stages.ts";

const LEVELS: Record<Level, string> = {
  safe: "Safe: Mori only reads",
  ask: "Ask: Mori asks before risky steps",
  auto: "Full Auto: Mori decides for itself, and still asks before it sends, buys, publishes or deletes",
};

/** Saves a choice, and says where it holds. */
function choose(
  host: Host,
  session: Session,
  alone: boolean | undefined,
  choice: Partial<Pick<Settings, "stage" | "level">> | { model: string | null },
): string {
  if (alone) host.settings.update(choice);
  else updateSession(host, session.id, choice);
  return alone ? "from now on" : "in this conversation";
}

export const choiceCommands: Command[] = [
  {
    name: "model",
    usage: "[provider/model | default]",
    description: "Show or choose the model",
    async run(argument, session, { host }, alone) {
      if (argument === "default")
        return { text: `Mori uses the default model ${choose(host, session, alone, { model: null })}.` };
      const { model, notice } = await resolveModel(host, argument || (session.model ?? undefined));
      if (!argument)
        return {
          text: [notice, `The model is ${model.id}. Choose another with /model provider/model.`]
            .filter(Boolean)
            .join("\n"),
        };
      // A choice is kept only as it was made: a fallback is not what was asked for.
      if (notice && !model.id.startsWith(argument.split("/")[0] ?? ""))
        throw new Failure(`${argument} has no key. Add one in Settings.`);
      return { text: `Mori uses ${model.id} ${choose(host, session, alone, { model: model.id })}.` };
    },
  },
  {
    name: "stage",
    usage: "[spark | flow | forge | trance]",
    description: "Show or choose how many steps a turn may take, and how hard the model thinks",
    run(argument, session, { host }, alone) {
      const stage = argument
        ? Stage.safeParse(argument.toLowerCase()).data
        : (session.stage ?? host.settings.get().stage);
      if (!stage) throw new Failure(`There is no stage "${argument}". The stages are ${Stage.options.join(", ")}.`);
      const where = argument ? ` ${choose(host, session, alone, { stage })}` : "";
      return { text: `The stage is ${STAGES[stage].name}${where}: up to ${STAGES[stage].steps} steps a turn.` };
    },
  },
  {
    name: "autonomy",
    usage: "[safe | ask | auto]",
    description: "Show or choose the permission level",
    run(argument, session, { host }, alone) {
      const wanted = argument.toLowerCase().replace(/^full[ _-]?(auto)?$/, "auto");
      const level = argument
        ? (Object.keys(LEVELS) as Level[]).find((level) => level === wanted)
        : (session.level ?? host.settings.get().level);
      if (!level) throw new Failure(`There is no level "${argument}". The levels are safe, ask and auto.`);
      return { text: `The level${argument ? ` ${choose(host, session, alone, { level })}` : ""} is ${LEVELS[level]}.` };
    },
  },
  {
    name: "agent",
    usage: "[on | off]",
    description: "Show or switch agent mode; when it is off, Mori has no tools",
    run(argument, _session, { host }) {
      if (!/^(on|off|)$/i.test(argument)) throw new Failure("Write /agent on or /agent off.");
      const { agentMode } = argument ? host.settings.update({ agentMode: /on/i.test(argument) }) : host.settings.get();
      return { text: `Agent mode is ${agentMode ? "on" : "off"}.` };
    },
  },
  {
    name: "cwd",
    usage: "[folder]",
    description: "Show or change the working folder",
    run(argument, { id, cwd }, { host }, alone) {
      if (argument && alone)
        throw new Failure("Name the conversation with --session, or give one turn its folder with --cwd.");
      const now = argument
        ? updateSession(host, id, { cwd: resolvePath(argument.replace(/^(["'])(.*)\1$/, "$2"), { host, cwd }) }).cwd
        : cwd;
      return { text: `The working folder is ${now}.` };
    },
  },
  {
    name: "rename",
    usage: "title",
    description: "Rename this conversation",
    run(title, { id }, { host }, alone) {
      if (alone) throw new Failure("Name the conversation to rename with --session.");
      if (!title) throw new Failure("Write the new title after /rename.");
      return { text: `Renamed to "${updateSession(host, id, { title: title.slice(0, 200) }).title}".` };
    },
  },
];
