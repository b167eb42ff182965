// Shell steps and the gate, through `mori do -` and `mori gate -`, beside bare bash in the same run.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const MORI = resolve(process.env.MORI_BIN ?? "dist/mori");
const root = mkdtempSync(join(tmpdir(), "mori-bench-"));
const [home, data] = [join(root, "home"), join(root, "data")];
const cwd = join(home, "Desktop");
for (const folder of [cwd, data]) mkdirSync(folder, { recursive: true });
const env = { PATH: process.env.PATH, HOME: home, MORI_HOME: data };

async function median(rounds: number, work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    const began = performance.now();
    await work();
    if (round > 0) times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[Math.floor(rounds / 2)] ?? Number.NaN;
}

/** The time from a line going in to its answer coming out. */
async function answer(args: string[], line: unknown, rounds: number): Promise<number> {
  const child = Bun.spawn([MORI, ...args, "-"], { cwd, env, stdin: "pipe" });
  const reader = child.stdout.getReader();
  const ms = await median(rounds, async () => {
    child.stdin.write(`${JSON.stringify(line)}\n`);
    await child.stdin.flush();
    for (let chunk = await reader.read(); chunk.value?.at(-1) !== 10; chunk = await reader.read()) {
      if (chunk.done) throw new Error("Mori ended before it answered");
    }
  });
  await child.stdin.end();
  await child.exited;
  return ms;
}

const rows: Record<string, string>[] = [];
for (const [command, rounds] of [
  ["echo step", 100],
  ["seq 1000000", 5],
  ["seq 10000000", 5],
] as const) {
  const bash = await median(rounds, () => Bun.spawn(["bash", "-c", command], { cwd, env }).stdout.bytes());
  for (const sandbox of [true, false]) {
    writeFileSync(join(data, "settings.json"), JSON.stringify({ sandbox }));
    const ms = await answer(["do"], { action: "run_command", input: { command } }, rounds);
    rows.push({
      job: `${command}, ${sandbox ? "confined" : "unconfined"}`,
      ms: ms.toFixed(2),
      "× bash": (ms / bash).toFixed(1),
    });
  }
}
for (const count of [1, 100, 1000]) {
  const lines = Array.from({ length: count }, (_, n) => `grep -c "x$HOME" src/in${n}.txt | sort -u > out${n}.txt`);
  const ms = await answer(["gate"], { command: lines.join("\n") }, 10);
  rows.push({ job: `gate, ${count} lines`, ms: ms.toFixed(2) });
}
console.table(rows);
rmSync(root, { recursive: true });
