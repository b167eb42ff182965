// Commands about what Mori keeps between conversations.
import { addGoal, listGoals, removeGoal, updateGoal } from "../../actions/board/goals.ts";
import { Failure } from "../../host/failure.ts";
import type { Command } from "../commands.ts";
import { findSkills } from "../context/skills.ts";
import { saveFact } from "../memory/facts.ts";
import { playbookToSkill } from "../memory/playbooks.ts";
import { searchMemories } from "../memory/search.ts";
import { cite, forgetMemory, listMemories } from "../memory/store.ts";

const SHOWN = 30;

function bullets(items: string[], none: string): { text: string } {
  return { text: items.map((item) => `- ${item}`).join("\n") || none };
}

export const knowledgeCommands: Command[] = [
  {
    name: "memory",
    usage: "[words]",
    description: "Show the newest facts that Mori remembers, or search them",
    run: (words, _session, { host }) =>
      bullets(
        (words ? searchMemories(host, words, "fact", SHOWN) : listMemories(host, "fact", SHOWN)).map(cite),
        "Nothing remembered matches.",
      ),
  },
  {
    name: "remember",
    usage: "fact",
    description: "Remember a fact",
    run: (text, { id }, { host }) => ({
      text: `Remembered: ${cite(saveFact(host, { text, source: "typed", session: id }))}`,
    }),
  },
  {
    name: "forget",
    usage: "number",
    description: "Forget the fact that /memory shows with this number",
    run(argument, _session, { host }) {
      if (!/^#?\d+$/.test(argument)) throw new Failure("Give the fact's number, as /memory shows it.");
      return { text: `Forgot #${forgetMemory(host, Number(argument.replace("#", ""))).id}.` };
    },
  },
  {
    name: "goals",
    usage: "[add title | done number | remove number]",
    description: "Show or change your goals",
    run(argument, _session, { host }) {
      const [, verb, rest = ""] = /^(add|(?:done|remove)(?=\s+#?\d+$))\s+#?(.+)$/is.exec(argument) ?? [];
      if (argument && !verb)
        throw new Failure("Write /goals, /goals add TITLE, /goals done NUMBER or /goals remove NUMBER.");
      if (/add/i.test(verb ?? "")) addGoal(host, rest);
      else if (/done/i.test(verb ?? "")) updateGoal(host, Number(rest), { status: "done" });
      else if (verb) removeGoal(host, Number(rest));
      const lines = listGoals(host).map(
        ({ id, title, status, progress }) => `#${id} ${title} (${status})${progress && `: ${progress}`}`,
      );
      return bullets(lines, "There are no goals. Add one with /goals add TITLE.");
    },
  },
  {
    name: "skills",
    usage: "[save name]",
    description: "List the skills, or save the latest playbook as one",
    async run(argument, { cwd }, { host }) {
      if (!argument)
        return bullets(
          (await findSkills(host, cwd)).map(({ name, description }) => `${name}: ${description}`),
          "There are no skills.",
        );
      const name = /^save\s+(.+)$/i.exec(argument)?.[1];
      const [playbook] = listMemories(host, "playbook", 1);
      if (!name) throw new Failure("Write /skills, or /skills save NAME.");
      if (!playbook) throw new Failure("There is no playbook yet. Mori saves one when it finishes a task.");
      return { text: `Saved ${(await playbookToSkill(host, playbook.id, name)).path}.` };
    },
  },
];
