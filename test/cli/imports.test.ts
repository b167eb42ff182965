import { expect, test } from "bun:test";
import { importFaults } from "../../scripts/imports.ts";

test.each([
  ["src/actions/a.ts", 'import type { A } from "../agent/agent.ts";'],
  ["src/agent/a.ts", 'const mcp = await import("../mcp/client.ts");'],
  ["src/agent/a.ts", 'import OpenAI from "openai";'],
  ["src/webview/ui/a.ts", 'import { a } from "../../host/host.ts";'],
  ["src/server/a.ts", "Bun.serve({});"],
])("%s may not hold %s", (file, source) => expect(importFaults(file, source)).toHaveLength(1));

test("imports that go downwards pass", () => {
  expect(importFaults("src/agent/a.ts", 'import {\n  a,\n} from "../actions/a.ts";')).toEqual([]);
  expect(importFaults("src/webview/ui/a.ts", 'import type { A } from "../../host/host.ts";')).toEqual([]);
});
