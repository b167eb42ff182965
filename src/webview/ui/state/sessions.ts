// What the whole page knows of conversations: the recent ones, and the questions that wait in any of them.
import { createRoot, createSignal } from "solid-js";
import type { PendingQuestion } from "../../../agent/questions.ts";
import type { Places } from "../../../server/routes/desktop.ts";
import type { SessionSummary } from "../../../server/routes/sessions.ts";
import { onEvent } from "../api/events.ts";
import { resource } from "../api/resource.ts";

/** The most that the API lists at once. Search reaches the rest. */
const MOST_LISTED = 1000;

const [listed, setListed] = createSignal(50);

export const { sessions, questions, places } = createRoot(() => {
  const sessions = resource<SessionSummary[]>(() => `/sessions?limit=${listed()}`, "sessions");
  const questions = resource<PendingQuestion[]>("/questions");
  onEvent(({ type }) => {
    if (type === "activity") void sessions.refetch();
    if (type === "question" || type === "answered") void questions.refetch();
  });
  // `mori run` writes to the same database from a process of its own, and sends no events here.
  addEventListener("focus", sessions.refetch);
  return { sessions, questions, places: resource<Places>("/places") };
});

export function hasOlderSessions(): boolean {
  return sessions()?.length === listed() && listed() < MOST_LISTED;
}

export function showOlderSessions(): void {
  setListed(Math.min(listed() * 3, MOST_LISTED));
}

export function questionFor(session: string): PendingQuestion | undefined {
  return questions()?.find((question) => session !== "" && question.session === session);
}

export function titleOf(session: { title: string } | undefined): string {
  return session?.title || "New conversation";
}

/** With `~` for the home folder. */
export function shortPath(path: string): string {
  const home = places()?.home;
  return home && path.startsWith(home) && /^([\\/]|$)/.test(path.slice(home.length))
    ? `~${path.slice(home.length)}`
    : path;
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
