import type { Answer, Question } from "../actions/question.ts";
import type { Agent } from "../agent/agent.ts";
import { printable } from "./output.ts";

/** Puts the agent's questions to `answer`, one at a time. */
export function answerQuestions(agent: Agent, answer: (question: Question) => Promise<Answer>): void {
  let asking = Promise.resolve();
  agent.events.on((event) => {
    if (event.type !== "question") return;
    const waiting = (): boolean => agent.questions.pending().includes(event.question);
    asking = asking.then(async () => {
      const given = waiting() && (await answer(event.question));
      if (given && waiting()) agent.questions.answer(event.question.id, given);
    });
  });
}

/** Asks in the terminal. With none attached, the answer is no. */
export async function askInTerminal(question: Question): Promise<Answer> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return { approved: false, unattended: true };
  const { createInterface } = await import("node:readline/promises");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // While it reads, the terminal takes Ctrl+C for itself, and the turn would go on as after a plain no.
  terminal.on("SIGINT", () => {
    process.emit("SIGINT");
    terminal.close();
  });
  const { title, reason, detail, word, grant, form } = question;
  try {
    console.error(
      printable(`\n${title}\n${detail ? `${detail.replace(/^/gm, "  | ")}\n` : ""}Why Mori asks: ${reason}`),
    );
    const yes = word ? `type "${word}"` : `[y]es${grant ? `, [a]lways (${printable(grant)})` : ""}`;
    const typed = (await terminal.question(`${yes}, [n]o, or say what to do instead: `)).trim();
    const remember = Boolean(grant) && /^a(lways)?$/i.test(typed);
    const approved = word ? typed.toLowerCase() === word : remember || /^y(es)?$/i.test(typed);
    if (!approved) return { approved, feedback: /^(no?|y(es)?)?$/i.test(typed) ? undefined : typed };
    return { approved, remember, word, values: form && (await fillForm(form, (label) => terminal.question(label))) };
  } catch {
    return { approved: false };
  } finally {
    terminal.close();
  }
}

interface Field {
  type?: string;
  title?: string;
  enum?: string[];
}

async function fillForm(
  form: Record<string, unknown>,
  ask: (label: string) => Promise<string>,
): Promise<Record<string, unknown>> {
  const values: Record<string, unknown> = {};
  for (const [name, field] of Object.entries((form.properties ?? {}) as Record<string, Field>)) {
    const typed = (
      await ask(printable(`${field.title ?? name}${field.enum ? ` (${field.enum.join(", ")})` : ""}: `))
    ).trim();
    if (typed === "") continue;
    if (field.type === "boolean") values[name] = /^(y|true)/i.test(typed);
    else if (field.type === "array") values[name] = typed.split(/\s*,\s*/);
    else values[name] = field.type === "string" ? typed : Number(typed);
  }
  return values;
}
