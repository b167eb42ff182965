// The cost of the dispatcher and of undo, through the command line: MORI_BIN=dist/mori bun bench/trust.ts
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const mori = resolve(process.env.MORI_BIN ?? "dist/mori");
const root = mkdtempSync(join(tmpdir(), "mori-bench-"));
const env = { PATH: process.env.PATH, HOME: root, MORI_HOME: join(root, "data") };

function time(
  command: string[],
  cwd: string,
  calls: [action: string, input: object][] = [],
): { wall: number; cpu: number } {
  const stdin = Buffer.from(calls.map(([action, input]) => `${JSON.stringify({ action, input })}\n`).join(""));
  const began = performance.now();
  const { success, stdout, stderr, resourceUsage } = Bun.spawnSync(command, { cwd, env, stdin });
  if (!success) throw new Error(`${command.join(" ")}: ${stderr}${stdout.subarray(0, 500)}`);
  return { wall: performance.now() - began, cpu: Number(resourceUsage.cpuTime.total) / 1000 };
}

const act = [mori, "do", "--yes", "-"];
time(act, root);
const rows = [600, 6000].flatMap((files) => {
  const cwd = join(root, String(files));
  mkdirSync(join(cwd, "in"), { recursive: true });
  const names = Array.from({ length: files }, (_, i) => `in/${i}.txt`);
  for (const [i, name] of names.entries()) writeFileSync(join(cwd, name), `line ${i % (files - 50)}\n`.repeat(500));
  const start = time(act, cwd);
  const jobs = {
    "cp -a, for scale": time(["cp", "-a", "in", "copy"], cwd),
    "read each": time(
      act,
      cwd,
      names.map((path) => ["read_file", { path }]),
    ),
    "overwrite each": time(
      act,
      cwd,
      names.map((path) => ["write_file", { path, content: path }]),
    ),
    "undo the overwrites": time([mori, "undo"], cwd),
    "find duplicates": time(act, cwd, [["find_duplicates", { path: "in" }]]),
    "move in one batch": time(act, cwd, [["batch_files", { move: [{ from: "in/*", to: "out" }] }]]),
    "undo the batch": time([mori, "undo"], cwd),
    "delete the folder": time(act, cwd, [["delete_file", { path: "in" }]]),
    "undo the deletion": time([mori, "undo"], cwd),
  };
  return Object.entries(jobs).map(([job, { wall, cpu }], i) => ({
    job,
    files,
    "wall ms": Math.round(wall),
    "CPU ms a file": Number(((cpu - (i === 0 ? 0 : start.cpu)) / files).toFixed(3)),
  }));
});
console.table(rows);
rmSync(root, { recursive: true });
