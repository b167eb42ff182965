// What tasks leave behind: a playbook when they are done, a lesson when they fail, and a note while they are open.
import type { Result } from "../../actions/dispatch.ts";
import type { Host } from "../../host/host.ts";
import type { Ending } from "../entries.ts";
import { excerpt } from "../excerpt.ts";
import { holdsSecret } from "./facts.ts";
import { saveMemory } from "./store.ts";
import { termsOf } from "./terms.ts";

export interface Task {
  session: string;
  text: string;
  at: number;
}

/** What the ledger keeps of a call. */
export type Step = Pick<Result, "action" | "summary" | "status" | "outside"> & { complaint: string };

const DAY_MS = 86_400_000;
const LESSON_DAYS = 7;
const OFFERED_DAYS = 14;
const MOST_STEPS = 12;
const BOOKKEEPING = /^(update_plan|find_tools|read_more|remember|recall|forget)$/;

/** "Continue" goes on with the open task, so only a fuller message replaces its text. */
export function openTask({ db }: Host, session: string, text: string): void {
  db.run(
    `INSERT INTO tasks VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET at = excluded.at, text = iif(length(excluded.text) > 20, excluded.text, text)`,
    ...[session, excerpt(text, 1000), Date.now()],
  );
}

export function taskOf({ db }: Host, session: string): Task | undefined {
  return db.get("SELECT * FROM tasks WHERE session = ?", session);
}

export function closeTask({ db }: Host, session: string): void {
  db.run("DELETE FROM tasks WHERE session = ?", session);
}

/** Tasks that a crash, a quit or a spent budget cut short, the newest first. */
export function unfinishedTasks({ db }: Host): Task[] {
  const sql =
    "SELECT * FROM tasks WHERE at > ? AND session NOT IN (SELECT session FROM running_turns) ORDER BY at DESC";
  return db.all(sql, Date.now() - OFFERED_DAYS * DAY_MS);
}

/** Without a `request` that names the task, lessons are only retired. */
export function learn(host: Host, session: string, request: string | undefined, all: Step[], ending: Ending): void {
  const steps = all.filter(({ action }) => !BOOKKEEPING.test(action));
  if (steps.length === 0) return;
  const task = `"${excerpt(request ?? "", 200)}"`;
  const done = steps.filter(({ status }) => status === "done");
  const tools = done.map(toolOf);
  // A fault that has passed must not keep the model away from a tool.
  host.db.run(
    "DELETE FROM memories WHERE kind = 'lesson' AND (topic IN (SELECT value FROM json_each(?)) OR expires < ?)",
    JSON.stringify([...new Set(tools), ...(ending.status === "done" ? [task] : [])]),
    Date.now(),
  );
  if (!request) return;

  // After outside text, arguments and errors may be a stranger's words, and those must not return as advice.
  const guarded = all.some(({ outside }) => outside);
  const tell = (step: Step): string => (guarded ? step.action : excerpt(step.summary, 100));
  const failure = steps.findLast((step) => step.status === "failed" && !tools.includes(toolOf(step)));
  const shared = { source: "task", session } as const;

  if (ending.status === "failed" || (failure && steps.at(-1)?.status === "failed")) {
    const cause = failure
      ? `${tell(failure)} failed${guarded ? "" : `: ${failure.complaint}`}`
      : (ending.corrections[0] ?? ending.error ?? ending.verdict);
    const text = `${task}\n${cause}`;
    const expires = Date.now() + LESSON_DAYS * DAY_MS;
    if (!holdsSecret(host, text))
      saveMemory(host, { ...shared, kind: "lesson", text, topic: failure ? toolOf(failure) : task, expires });
  } else if (ending.status === "done" && (done.length > 1 || ending.findings.length > 0)) {
    // Two of a kind in a row show the pattern.
    const telling = done.filter((_, i) => tools[i] !== tools[i - 1] || tools[i] !== tools[i - 2]);
    const text = [task, ...telling.slice(0, MOST_STEPS).map((step, i) => `${i + 1}. ${tell(step)}`)].join("\n");
    if (!holdsSecret(host, text))
      saveMemory(host, { ...shared, kind: "playbook", text, topic: termsOf(task).sort().join(" ") });
  }
}

/** Each program that a command starts is a tool of its own. */
function toolOf({ action, summary }: Step): string {
  return action === "run_command" ? summary.split(/\s+/, 2).join(" ") : action;
}
