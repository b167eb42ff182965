// All that other agents get. There is no terminal, no file write, no send and no screen here, on purpose.
import * as z from "zod";
import type { Action } from "../../actions/action.ts";
import { fileCard, readBoard, readGoals } from "../../actions/board/index.ts";
import { listFiles } from "../../actions/files/list.ts";
import { readFile } from "../../actions/files/read.ts";
import { searchFiles } from "../../actions/files/search.ts";
import { Refusal } from "../../actions/gate/gate.ts";
import { judge } from "../../actions/gate/policy.ts";
import { existingPath } from "../../actions/paths.ts";
import type { Scope } from "../../actions/scope.ts";
import { VERSION } from "../../host/version.ts";

/** Characters of one page of a file. */
const PAGE = 100_000;

export interface ServedTool extends Action {
  title: string;
  writes?: boolean;
}

export function servedTools(busy: () => boolean): ServedTool[] {
  const tools: ServedTool[] = [
    {
      name: "mori_status",
      title: "Mori's status",
      description:
        "Mori's version and platform, whether its agent is ready, busy or off, and the folders that it shares.",
      input: z.strictObject({}),
      plan: (_, { host, folders }) => ({
        summary: "Report Mori's status",
        effects: [],
        run() {
          const agent = !host.settings.get().agentMode ? "off" : busy() ? "busy" : "ready";
          const { platform } = process;
          return {
            text: JSON.stringify({
              app: "Studio Mori",
              version: VERSION,
              platform,
              tools: tools.length,
              agent,
              folders,
            }),
          };
        },
      }),
    },
    {
      ...withinShared(readFile),
      name: "mori_read_file",
      title: "Read a file",
      description: "Read a file in the folders that the user shares, as text. offset and limit count lines.",
    },
    {
      ...withinShared(listFiles),
      name: "mori_list_files",
      title: "List a folder",
      description: "List a folder that the user shares, or one inside it. mori_status names them.",
    },
    {
      ...withinShared(searchFiles),
      name: "mori_search_files",
      title: "Find files",
      description: "Find files by name (a part of it, or a glob) under a folder that the user shares.",
      input: z.strictObject({ path: z.string().default("."), name: z.string().min(1) }),
    },
    { ...readBoard, name: "mori_board", title: "Read the board" },
    { ...fileCard, name: "mori_create_task", title: "File a task", writes: true },
    { ...readGoals, name: "mori_goals", title: "Read the goals" },
  ];
  return tools;
}

function withinShared<Input extends { path: string }>(action: Action<Input>): Action<Input> {
  return {
    ...action,
    plan: async (input, scope) =>
      action.plan({ ...input, path: await sharedPath(input.path, scope) }, { ...scope, room: PAGE }),
  };
}

/** One answer for whatever is closed and whatever is missing, so that nobody learns what exists outside. */
async function sharedPath(given: string, scope: Scope): Promise<string> {
  try {
    const path = existingPath(given, scope);
    if ((await judge([{ kind: "read", path }], scope)).kind === "allow") return path;
  } catch {}
  const shared = scope.folders?.join(", ") || "no folder";
  throw new Refusal(
    "blocked",
    `${given} does not exist, or is not shared. The user shares ${shared}, without hidden files.`,
  );
}
