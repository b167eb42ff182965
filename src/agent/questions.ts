import type { Answer, Question } from "../actions/question.ts";
import type { Emitter } from "../host/emitter.ts";
import { Failure, NotFound } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Event } from "./events.ts";

export interface PendingQuestion extends Question {
  id: string;
  session: string;
  expires: number;
}

/** Questions live in memory alone, so an answer after a restart finds nothing to approve. */
export interface Questions {
  /** Resolves with a no when the signal aborts or the question expires. */
  ask(session: string, question: Question, signal: AbortSignal): Promise<Answer>;
  answer(id: string, answer: Answer): void;
  pending(): PendingQuestion[];
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function createQuestions(host: Host, events: Emitter<Event>): Questions {
  const open = new Map<string, { question: PendingQuestion; settle(answer: Answer): void }>();
  return {
    ask(session, asked, signal) {
      if (signal.aborted) return Promise.resolve({ approved: false });
      const { promise, resolve } = Promise.withResolvers<Answer>();
      const wait = Math.min(host.settings.get().approvalMinutes * 60_000, LONGEST_TIMER_MS);
      const question = { ...asked, id: crypto.randomUUID(), session, expires: Date.now() + wait };
      const expire = (): void => settle({ approved: false, unattended: true });
      const timer = setTimeout(expire, wait);
      function settle(answer: Answer): void {
        clearTimeout(timer);
        signal.removeEventListener("abort", expire);
        open.delete(question.id);
        events.emit({ session, type: "answered", id: question.id });
        resolve(answer);
      }
      signal.addEventListener("abort", expire);
      open.set(question.id, { question, settle });
      events.emit({ session, type: "question", question });
      return promise;
    },
    answer(id, answer) {
      const entry = open.get(id);
      if (!entry) throw new NotFound("That question was answered already, or has expired.");
      const { word } = entry.question;
      if (answer.approved && word && answer.word?.trim().toLowerCase() !== word)
        throw new Failure(`Type "${word}" to approve this.`);
      entry.settle(answer);
    },
    pending: () => Array.from(open.values(), ({ question }) => question),
  };
}
