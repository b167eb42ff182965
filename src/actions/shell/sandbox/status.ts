import type { Host } from "../../../host/host.ts";
import { findProgram } from "../launch.ts";
import { bubblewrapBase } from "./bubblewrap.ts";
import { seatbeltProfile } from "./seatbelt.ts";

export interface SandboxStatus {
  /** Commands that run without asking are confined. */
  active: boolean;
  /** One line for a person: what confines them, or why nothing does and how to mend that. */
  detail: string;
}

export const SEATBELT = "/usr/bin/sandbox-exec";

export async function sandboxStatus(host: Host): Promise<SandboxStatus> {
  if (!host.settings.get().sandbox) {
    return { active: false, detail: 'Commands run unconfined, since "sandbox" is off. Turn it on in Settings.' };
  }
  return host.use(probe);
}

export function findBubblewrap(host: Host): string | undefined {
  return findProgram(host, "bwrap");
}

/** Being installed is not enough: containers and AppArmor often forbid the namespaces that it needs. */
async function probe(host: Host): Promise<SandboxStatus> {
  const none = (why: string): SandboxStatus => ({ active: false, detail: `Commands run unconfined, since ${why}.` });
  if (process.platform === "darwin") {
    const sample = seatbeltProfile({ access: new Map([[host.home, "none"]]), pinned: [host.home] }, []);
    const problem = await tryOut(SEATBELT, ["-p", sample, "/usr/bin/true"]);
    return problem
      ? none(`Seatbelt does not work here (${problem})`)
      : { active: true, detail: "Seatbelt confines commands." };
  }
  if (process.platform !== "linux") return none("this system offers no sandbox. More of them ask first");
  const program = host.use(findBubblewrap);
  if (!program) return none('bubblewrap is missing. Install the package "bubblewrap" and start Mori again');
  const problem = await tryOut(program, [...bubblewrapBase(), "--dev", "/dev", "/bin/sh", "-c", ":"]);
  if (problem) return none(`bubblewrap does not work here (${problem}). Allow it to make user namespaces`);
  return { active: true, detail: "bubblewrap confines commands." };
}

function tryOut(program: string, args: string[]): Promise<string | undefined> {
  const { execFile } = process.getBuiltinModule("node:child_process");
  return new Promise((resolve) => {
    execFile(program, args, { env: {}, cwd: "/", timeout: 20_000 }, (error, _stdout, stderr) =>
      resolve(error ? stderr.trim().split("\n")[0] || "it failed to start" : undefined),
    );
  });
}
