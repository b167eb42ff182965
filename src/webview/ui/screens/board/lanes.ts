import type { Lane } from "../../../../actions/board/cards.ts";

export const LANES: { lane: Lane; title: string; empty: string }[] = [
  { lane: "inbox", title: "Inbox", empty: "New cards wait here, also those from other agents." },
  { lane: "ready", title: "Ready", empty: "Cards that you have read, and can start." },
  { lane: "doing", title: "Doing", empty: "What Mori is working on." },
  { lane: "review", title: "Review", empty: "Finished runs, each with its verdict." },
  { lane: "done", title: "Done", empty: "What you have accepted." },
];
