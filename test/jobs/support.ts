import { expect } from "bun:test";

/** In a script for `acting`: searches as a model would, and expects the tool first, with its input. */
export function* discover(name, query) {
  expect(yield ["find_tools", { query }]).toMatch(new RegExp(`^${name}: .*\ninput: `));
}

/** One turn through `mori run`: its exit code, its ending, and the status of each call. */
export async function runJob(user, prompt) {
  const { code, stdout, stderr } = await user.mori("run", "--json", prompt);
  const entries = stdout.split("\n").flatMap((line) => (line && JSON.parse(line).entry) || []);
  const ending = entries.at(-1);
  if (ending?.status !== "done") throw new Error(`The turn failed: ${JSON.stringify(ending)} ${stderr}`);
  return { code, ending, entries };
}
