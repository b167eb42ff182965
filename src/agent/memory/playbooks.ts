import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { type Skill, saveSkill } from "../context/skills.ts";
import { getMemory } from "./store.ts";

export function playbookToSkill(host: Host, id: number, name: string): Promise<Skill> {
  const { kind, text } = getMemory(host, id);
  if (kind !== "playbook") throw new Failure(`#${id} is a ${kind}. Only a playbook can become a skill.`);
  const [task, ...steps] = text.split("\n");
  return saveSkill(
    host,
    name,
    `Use for tasks like ${task}.`,
    `These steps did the job before. Adapt the names to the task at hand.\n\n${steps.join("\n")}`,
  );
}
