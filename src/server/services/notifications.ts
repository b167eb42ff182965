import type { Ending } from "../../agent/entries.ts";
import { findSession } from "../../agent/sessions.ts";
import type { Service } from "./service.ts";

/** The conversations that the person is looking at. A page renews this, so one that has gone stops counting. */
export function attention(): { sessions: string[]; until: number } {
  return { sessions: [], until: 0 };
}

const ENDINGS: Record<Ending["status"], string | undefined> = {
  done: "Finished",
  failed: "Failed",
  refused: "Ended without a step that was not allowed",
  stopped: undefined,
};

/** Tells the person when work that they are not watching needs an answer, or ends. */
export const startNotifications: Service = ({ host, events }) => {
  let shown: Promise<unknown> = Promise.resolve();

  function tell(id: string, body: string): void {
    const { sessions, until } = host.use(attention);
    const session = findSession(host, id);
    if (session?.parent || (until > Date.now() && sessions.includes(id))) return;
    shown = import("../../host/notify.ts").then(({ notify }) => notify(host, session?.title || "Mori", body));
  }

  const unsubscribe = events.on((event) => {
    if (event.type === "question") tell(event.session, `Needs your answer: ${event.question.title}`);
    if (event.type !== "entry" || event.entry.kind !== "end") return;
    const { status, error, corrections, verdict = "" } = event.entry;
    if (ENDINGS[status]) tell(event.session, `${ENDINGS[status]}. ${error ?? corrections[0] ?? verdict}`.trim());
  });
  return async () => {
    unsubscribe();
    await shown;
  };
};
