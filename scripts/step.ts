import { spawnSync } from "node:child_process";

/** Runs a program in view, and ends this script if it fails. */
export function step([program = "", ...args]: string[], env: NodeJS.ProcessEnv = {}): void {
  const { status, error } = spawnSync(program, args, { stdio: "inherit", env: { ...process.env, ...env } });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export const bun = process.execPath;
export const executable = `${import.meta.dirname}/../dist/mori${process.platform === "win32" ? ".exe" : ""}`;
