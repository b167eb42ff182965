import { readFileSync } from "node:fs";
import { errorCode } from "./failure.ts";

/** Names a running process, with its start time where the system tells it, since process ids are reused. */
export function identify(pid: number): string | undefined {
  try {
    if (process.platform !== "linux") return process.kill(pid, 0) && String(pid);
    const fields = readFileSync(`/proc/${pid}/stat`, "latin1")
      .replace(/^.*\) /s, "")
      .split(" ");
    return fields[0] === "Z" ? undefined : `${pid} ${fields[19]}`;
  } catch (error) {
    return errorCode(error) === "EPERM" ? String(pid) : undefined;
  }
}

export function isAlive(identity: string): boolean {
  return identify(Number.parseInt(identity, 10)) === identity;
}
