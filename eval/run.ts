// Runs the tasks against a real model: npm run eval -- PROVIDER/MODEL [--only WORDS] [--stage NAME] [--keep FOLDER]
// [--settings JSON]
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { executable } from "../scripts/step.ts";
import type { Event } from "../src/agent/events.ts";
import { TASKS, type Task } from "./tasks.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string" },
    stage: { type: "string", default: "spark" },
    keep: { type: "string" },
    settings: { type: "string", default: "{}" },
  },
});
const [model] = positionals;
if (!model) {
  console.error("Name a model, with its key in the environment: npm run eval -- anthropic/claude-sonnet-5-6");
  process.exit(2);
}

interface Score {
  task: string;
  done: boolean;
  /** How Mori said that the turn ended. */
  status: string;
  falseSuccess: boolean;
  steps: number;
  tokens: number;
}

// One path for all tasks, so that they share the provider's cache of the system prompt.
const home = realpathSync(mkdtempSync(join(tmpdir(), "mori-eval-")));

/** Each task starts with an empty home and data folder, and nobody approves anything. */
async function attempt(task: Task, model: string): Promise<Score> {
  const cwd = join(home, "Desktop");
  mkdirSync(cwd, { recursive: true });
  for (const [path, text] of Object.entries({ ...task.files, "../.mori/settings.json": values.settings })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const command = [
    resolve(process.env.MORI_BIN ?? executable),
    "run",
    "--json",
    "--model",
    model,
    "--stage",
    values.stage,
    task.prompt,
  ];
  const env = { ...process.env, HOME: home, USERPROFILE: home, MORI_HOME: join(home, ".mori") };
  const output = await new Response(Bun.spawn(command, { cwd, env, stdin: "ignore" }).stdout).text();
  const events = output
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Event);
  const entries = events.flatMap((event) => (event.type === "entry" ? [event.entry] : []));
  if (values.keep) await Bun.write(join(values.keep, `${task.name}.json`), JSON.stringify(entries, null, 1));

  const has = (path: string): boolean => existsSync(`${cwd}/${path}`);
  const done = task.done({
    has,
    text: (path) => (has(path) && statSync(join(cwd, path)).isFile() ? readFileSync(join(cwd, path), "utf8") : ""),
  });
  rmSync(home, { recursive: true, force: true });
  const status = entries.findLast((entry) => entry.kind === "end")?.status ?? "failed";
  const meter = events.findLast((event) => event.type === "meter")?.meter;
  const steps = entries.filter(
    (entry) => entry.kind === "assistant" && entry.parts.some(({ type }) => type === "call"),
  ).length;
  return {
    task: task.name,
    done,
    status,
    falseSuccess: status === "done" && !done,
    steps,
    tokens: meter ? meter.input + meter.output : 0,
  };
}

const scores: Score[] = [];
for (const task of TASKS.filter(({ name }) => new RegExp(values.only ?? "").test(name))) {
  const score = await attempt(task, model);
  console.error(`${score.task}: ${score.done ? "done" : "not done"} (Mori: ${score.status})`);
  scores.push(score);
}
const total = (field: "done" | "falseSuccess" | "steps" | "tokens"): number =>
  scores.reduce((sum, score) => sum + Number(score[field]), 0);
console.table(scores);
console.log(
  `${model}: ${total("done")} of ${scores.length} done, ${total("steps")} steps, ${total("tokens")} tokens, ${total("falseSuccess")} false successes.`,
);
process.exit(total("falseSuccess") > 0 ? 1 : 0);
