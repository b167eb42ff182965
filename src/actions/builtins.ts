import { fileActions } from "./files/index.ts";
import { findTools, useTool } from "./find.ts";
import { readMore } from "./outputs.ts";
import type { Source } from "./registry.ts";
import { shellActions } from "./shell/index.ts";
import { webActions } from "./web/index.ts";

const everyday = [...fileActions, ...shellActions, ...webActions, readMore, findTools, useTool];

export const builtins: Source = {
  advertised: () => everyday,
  all: async () => [...everyday, ...(await import("./bulky.ts")).bulkyActions],
};
