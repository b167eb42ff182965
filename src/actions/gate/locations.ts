import { basename, join, sep } from "node:path";
import type { Host } from "../../host/host.ts";
import { isWithin, realPath } from "../paths.ts";

/** Under the home folder. */
const CREDENTIALS = [
  ".ssh .gnupg .aws .azure .kube .docker/config.json .config/gcloud .config/gh .config/rclone .config/op .oci",
  ".netrc .pgpass .npmrc .pypirc .git-credentials .config/git/credentials .cargo/credentials.toml .vault-token",
  ".terraform.d/credentials.tfrc.json .password-store .local/share/keyrings .claude/.credentials.json .codex/auth.json",
  ".mozilla .thunderbird .config/google-chrome .config/chromium .config/microsoft-edge .config/BraveSoftware",
  "snap/firefox snap/chromium Library/Keychains Library/Cookies Library/Safari",
]
  .flatMap((line) => line.split(" "))
  .concat(
    ["Google/Chrome", "Chromium", "Firefox", "Microsoft Edge", "BraveSoftware", "Arc"].map(
      (browser) => `Library/Application Support/${browser}`,
    ),
    ["Local/Google/Chrome", "Local/Microsoft/Edge", "Local/BraveSoftware", "Roaming/Mozilla", "Roaming/gcloud"].map(
      (program) => `AppData/${program}`,
    ),
  );

/** Under the home folder: a write here becomes code that runs outside any gate. */
const RUNS_LATER = [
  ".profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zshenv .zprofile .zlogin .zlogout",
  ".cshrc .tcshrc .xinitrc .xprofile .xsession .pam_environment .gitconfig .config/git .config/fish .local/bin",
  ".config/autostart .config/systemd .config/environment.d .config/powershell Library/LaunchAgents",
  "Documents/PowerShell Documents/WindowsPowerShell",
]
  .flatMap((line) => line.split(" "))
  .concat("AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup");

/** In the data folder. */
const CONFIGURATION = ["settings.json", "mcp.json", "mcp-server.json", "secrets.json"];

const SYSTEM_RUNS_LATER = /^(\/private)?\/(etc|var\/spool\/cron|Library\/Launch(Agents|Daemons))(\/|$)/;
const PROJECT_RUNS_LATER = /\/(\.git\/(modules\/.+\/)?(hooks|config)|\.husky|\.envrc)(\/|$)/i;

/** A process's environment and memory hold its keys, and its descriptors lead past every other rule. */
const PROCESS_SECRETS = /^\/proc\/[^/]+\/(task\/\d+\/)?(environ|mem|fd)(\/|$)/;

/** The places that the gate and the sandbox treat specially. All take and give real paths. */
export interface Locations {
  data: string;
  /** The data folder, and wherever its settings files really are when they are links. */
  closed: string[];
  credentials: string[];
  runsLater: string[];
  /** Desktop, Documents and Downloads. */
  everyday: string[];
  isClosed(path: string, access: "read" | "write"): boolean;
  isCredential(path: string): boolean;
  isRunLater(path: string): boolean;
  isTemp(path: string): boolean;
}

export function findLocations(host: Host): Locations {
  const home = realPath(host.userHome);
  const data = realPath(host.home);
  // Dotfiles are often links into a repository, so both ends count.
  const underHome = (names: string[]): string[] => [
    ...new Set(names.map((name) => join(home, name)).flatMap((path) => [path, realPath(path)])),
  ];
  const linked = CONFIGURATION.map((name) => realPath(join(data, name))).filter((path) => !isWithin(path, data));
  const closed = [data, ...linked];
  const credentials = underHome(CREDENTIALS);
  const runsLater = underHome(RUNS_LATER);
  const temps = [host.temp, ...(process.platform === "win32" ? [] : ["/tmp"])].map((path) => realPath(path));
  const slashed = (path: string): string => path.replaceAll(sep, "/");

  return {
    data,
    closed,
    credentials,
    runsLater,
    everyday: underHome(["Desktop", "Documents", "Downloads"]),
    isClosed: (path, access) =>
      PROCESS_SECRETS.test(path) ||
      (closed.some((place) => isWithin(path, place)) && !(access === "read" && isWithin(path, join(data, "skills")))),
    isCredential: (path) =>
      /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/.test(basename(path)) || credentials.some((place) => isWithin(path, place)),
    isRunLater: (path) =>
      SYSTEM_RUNS_LATER.test(path) ||
      PROJECT_RUNS_LATER.test(slashed(path)) ||
      runsLater.some((place) => isWithin(path, place)),
    // A home folder that happens to lie in a temp folder is still a home folder.
    isTemp: (path) => temps.some((temp) => isWithin(path, temp) && (isWithin(temp, home) || !isWithin(path, home))),
  };
}
