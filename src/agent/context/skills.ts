// Folders in the Agent Skills format. The prompt names them, and the model reads a body when it needs it.
import { basename, dirname, join } from "node:path";
import { exists, listFolder } from "../../actions/paths.ts";
import { writeAtomically } from "../../host/atomic.ts";
import { explain, Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { readGuidance } from "./guidance.ts";

export interface Skill {
  name: string;
  description: string;
  /** Its SKILL.md. */
  path: string;
}

const IN_WORKING_FOLDER = ["skills", ".agents/skills", ".claude/skills", ".mori/skills"];
const NAME = /^[a-z0-9]+(-[a-z0-9]+)*$/;

/** By name. A skill of the working folder replaces one of the same name in the data folder. */
export async function findSkills(host: Host, cwd: string): Promise<Skill[]> {
  const files = [join(host.home, "skills"), ...IN_WORKING_FOLDER.map((folder) => join(cwd, folder))].flatMap((folder) =>
    listFolder(folder).map(({ name }) => join(folder, name, "SKILL.md")),
  );
  const skills = (await Promise.all(files.map((path) => readSkill(path, host)))).filter((skill) => skill !== undefined);
  return [...new Map(skills.map((skill) => [skill.name, skill])).values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

async function readSkill(path: string, host: Host): Promise<Skill | undefined> {
  const text = await readGuidance(path, host);
  if (text === undefined) return undefined;
  const front = /^---\s*\n(.*?)\n---/s.exec(text)?.[1] ?? "";
  let fields: { name?: unknown; description?: unknown } | null;
  try {
    fields = (await import("yaml")).parse(front, { logLevel: "error" });
  } catch (error) {
    // An unquoted colon in the description is the usual slip, and the line is still plain to read.
    fields = { description: /^description:(.+)$/m.exec(front)?.[1] };
    host.log(`${path}: ${explain(error)}`);
  }
  if (typeof fields?.description !== "string")
    return void host.log(`${path} is left out: its front matter has no description.`);
  const name = typeof fields.name === "string" ? fields.name : basename(dirname(path));
  return { name: name.slice(0, 64), description: fields.description.replace(/\s+/g, " ").trim(), path };
}

export async function saveSkill(host: Host, name: string, description: string, body: string): Promise<Skill> {
  if (!NAME.test(name) || name.length > 64)
    throw new Failure("A skill's name has lowercase letters, digits and single hyphens, up to 64.");
  const path = join(host.home, "skills", name, "SKILL.md");
  if (exists(path)) throw new Failure(`There is a skill named ${name} already. Choose another name.`);
  const front = (await import("yaml")).stringify({ name, description: description.slice(0, 1024) });
  writeAtomically(path, `---\n${front}---\n\n${body}\n`);
  host.changes.emit("memory");
  return { name, description, path };
}
