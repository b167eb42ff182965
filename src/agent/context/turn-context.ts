import { listGoals } from "../../actions/board/goals.ts";
import type { Scope } from "../../actions/scope.ts";
import type { RouteEntry } from "../entries.ts";
import { unfinishedTasks } from "../memory/ledger.ts";
import { searchMemories } from "../memory/search.ts";
import { bullet, cite, type MemoryKind } from "../memory/store.ts";
import { termsOf } from "../memory/terms.ts";

const LEVELS = {
  safe: "Permission level Safe: you can only read.",
  ask: "",
  auto: "Full Auto: decide for yourself instead of asking clarifying questions.",
};

const PLAN =
  "If this takes several steps, call update_plan along with your first tool calls, and again along with later ones as steps get done.";

const RECALLED: [MemoryKind, number, string][] = [
  ["fact", 5, "Remembered, and perhaps relevant"],
  ["playbook", 1, "How a similar task was done"],
  ["lesson", 2, "What went wrong lately in a similar task (it may be mended by now)"],
];
const MOST_GOALS = 5;

/** What changes from turn to turn. It follows the user's message, and is replayed as it was sent. */
export function turnContext(scope: Scope, request: string, route: RouteEntry["route"], opening: boolean): string {
  const { host } = scope;
  const list = (title: string, items: string[]): string =>
    items.length > 0 ? `${title}:${items.map(bullet).join("")}` : "";
  const namesTask = route !== "chat" && termsOf(request.slice(0, 1000)).length > 1;
  const recalled = RECALLED.filter(([kind]) => namesTask || kind === "fact").map(([kind, limit, title]) =>
    list(title, searchMemories(host, request, kind, limit).map(cite)),
  );
  const goals = listGoals(host, "active").slice(0, MOST_GOALS);
  const unfinished = opening
    ? unfinishedTasks(host)
        .filter(({ session }) => session !== scope.session)
        .slice(0, 1)
    : [];
  const lines = [
    `Now: ${new Date().toString()}`,
    // The system prompt has it too, but from there small models miss it and make up paths.
    route !== "chat" && `Working folder: ${scope.cwd}`,
    LEVELS[scope.level()],
    ...recalled,
    list(
      "The user's goals",
      goals.map(({ title, progress }) => (progress ? `${title} (${progress})` : title)),
    ),
    list(
      "Left unfinished in another conversation; offer to go on with it, but do not start unasked",
      unfinished.map(({ text }) => text),
    ),
    route === "task" && PLAN,
  ];
  return `<turn_context>\n${lines.filter(Boolean).join("\n")}\n</turn_context>`;
}
