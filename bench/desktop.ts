// Steps through `mori do -` in Full Auto, on a small screen and one of nine times the pixels, beside the bare tools.
import { resolve } from "node:path";
import { startDesk } from "../test/desktop/desk.ts";
import { cleanUp } from "../test/support/cleanup.ts";
import { MORI, newUser } from "../test/support/user.ts";

const ROUNDS = 5;
const TEXT = "x".repeat(100);

async function median(work) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    // Leaves out the pause that Mori gives programs after an input, as a model's thinking would.
    await Bun.sleep(350);
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return Math.round(times.sort((a, b) => a - b)[ROUNDS >> 1]);
}

const rows = [];
for (const [width, height] of [
  [1280, 720],
  [3840, 2160],
]) {
  const user = newUser({ settings: { level: "auto" } });
  const desk = await startDesk(user, { width, height });
  await desk.typewriter("Notes", { app: "Chat" });
  const { cwd, env } = user;
  const child = Bun.spawn([resolve(MORI[0]), ...MORI.slice(1), "do", "--yes", "-"], { cwd, env, stdin: "pipe" });
  const reader = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  async function step(input) {
    child.stdin.write(`${JSON.stringify({ action: "computer", input })}\n`);
    let line = "";
    while (!line.endsWith("\n")) line += (await reader.read()).value;
    if (!JSON.parse(line).ok) throw new Error(line);
  }
  const coordinate = [300, 300].map((at) => Math.round(at * Math.min(1, 768 / height)));
  for (const [input, bare] of [
    [{ action: "screenshot" }, ["import", "-window", "root", "-resize", "1366x768>", "png:-"]],
    [{ action: "left_click", coordinate }, ["xdotool", "mousemove", 300, 300, "click", 1]],
    [{ action: "type", text: TEXT }, ["xdotool", "type", TEXT]],
  ]) {
    const [mori, tool] = [await median(() => step(input)), await median(() => desk.run(...bare))];
    rows.push({
      screen: `${width}x${height}`,
      step: input.action,
      "Mori ms": mori,
      "tool ms": tool,
      ratio: +(mori / tool).toFixed(2),
    });
  }
  await Promise.all([child.stdin.end(), child.exited]);
  await cleanUp();
}
console.table(rows);
