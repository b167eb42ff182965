import type { Findings } from "../findings.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { planLayout } from "./layout.ts";
import { watchForPlanted } from "./planted.ts";
import { seatbeltProfile } from "./seatbelt.ts";
import { findBubblewrap, SEATBELT } from "./status.ts";

const SESSION_VARIABLE =
  /^(SSH_AUTH_SOCK|SSH_AGENT_PID|GPG_AGENT_INFO|DBUS_\w+|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DOCKER_HOST|TMUX|STY)$/;

const DENIED = /Read-only file system|EROFS|Device or resource busy|EBUSY/i;
const PERHAPS_DENIED =
  /Permission denied|Operation not permitted|EACCES|EPERM|docker\.sock|Docker daemon|connect to (\w+ )*(bus|agent)|open display|publickey|Host key verification|could not read Username|auth login|not logged in|credentials|E401|ENEEDAUTH|gpg failed|no new privileges/i;

interface Start {
  line: string[];
  env: NodeJS.ProcessEnv;
}

/** The same start inside the sandbox. `inspect` is for afterwards, and says what had to be disarmed. */
export function confine({ line, env }: Start, found: Findings, command: string): Start & { inspect(): string[] } {
  const { places, scope } = found;
  const layout = planLayout(found, env, command);
  const sandbox =
    process.platform === "darwin"
      ? [SEATBELT, "-p", seatbeltProfile(layout, [...places.runsLater, ...places.credentials])]
      : [scope.host.use(findBubblewrap) ?? "bwrap", ...bubblewrapArguments(layout, scope.host, scope.cwd), "--"];
  return {
    line: [...sandbox, ...line],
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !SESSION_VARIABLE.test(name))),
    inspect: watchForPlanted(layout, found),
  };
}

/** A note for the model when the output reads as if the sandbox was in the way. */
export function explainFailure(output: string, failed: boolean): string[] {
  if (!DENIED.test(output) && !(failed && PERHAPS_DENIED.test(output))) return [];
  return [
    "This ran in the sandbox, which may be the cause: it writes only to the working folder, temp and caches, and hides " +
      "credentials and desktop services. If more is needed, run it again with outside_sandbox: true, which asks the user",
  ];
}
