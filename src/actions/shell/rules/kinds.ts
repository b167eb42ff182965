// The risky kinds that a program's name and subcommand are enough to show.
import { list, UNKNOWN } from "../parse/values.ts";
import { type Call, pathsOf, readOptions } from "./call.ts";
import { UPLOADS } from "./network.ts";
import { judgeRunner } from "./wrappers.ts";

interface Kind {
  reason: string;
  verdict?: "block" | "irreversible";
  /** Programs, each with a pattern for the words that must follow it, if any, and the options that make it harmless. */
  rows: [programs: string, subcommand?: string, unless?: string][];
}

const KINDS: Kind[] = [
  {
    reason: "it erases a disk",
    verdict: "block",
    rows: [
      ["diskutil", "(erase|zero|random|secureErase|partition|reformat)\\w*|apfs (delete|erase)\\w+"],
      ["cryptsetup", "luksFormat|luksErase|erase"],
      ["nvme", "format|sanitize"],
      ["zpool", "destroy|labelclear"],
    ],
  },
  {
    reason: "it runs with an administrator's rights",
    rows: [["sudo sudoedit doas su runuser pkexec run0 gosu chroot nsenter"]],
  },
  {
    reason: "it ends other processes",
    rows: [
      ["kill", "(?!%)\\S+", "0 l L"],
      ["killall pkill killall5 skill xkill kill-port fkill taskkill", "", "0 l"],
      ["docker podman", "(container )?(kill|stop)"],
      ["tmux", "kill-\\w+"],
      ["pm2", "kill|stop|delete"],
    ],
  },
  {
    reason: "it changes how the system or its services run",
    rows: [
      ["shutdown reboot halt poweroff telinit init passwd chsh useradd userdel usermod visudo swapoff"],
      ["systemctl loginctl", "(?!status|show|cat|list-|is-|get-|help)\\S+"],
      ["service", "\\S+ (stop|start|restart|reload)"],
      ["launchctl", "(un)?load|boot(strap|out)|kill|stop|remove|submit|(en|dis)able|kickstart"],
      ["defaults", "write|delete"],
      ["osascript"],
    ],
  },
  {
    reason: "it sets something up to run later, outside Mori's checks",
    rows: [["crontab at batch systemd-run", "", "l"]],
  },
  {
    reason: "it publishes",
    rows: [
      ["npm pnpm yarn bun lerna changeset jsr deno", "(npm )?(un)?publish|deprecate", "dry-run"],
      ["cargo poetry uv flit hatch pdm vsce ovsx wasm-pack expo", "publish|yank", "dry-run"],
      ["dart flutter", "pub publish", "dry-run"],
      ["twine cabal", "upload"],
      ["setup.py", "(\\S+ )*upload"],
      ["gem nuget helm oras choco", "push|yank"],
      ["dotnet", "nuget push"],
      ["pod", "trunk push"],
      ["mix", "hex\\.publish"],
      ["mvn mvnw", "(\\S+ )*(deploy|release:perform)"],
      ["gradle gradlew", "(\\S+ )*\\S*publish(?!ToMavenLocal)\\w*"],
      ["docker podman buildah docker-compose nerdctl", "(image |manifest |compose )?push"],
      ["hg jj", "(git )?push"],
      ["svn", "commit|ci"],
      [
        "gh glab",
        "(release|pr|mr|issue|repo|gist|secret|variable|workflow) (?!list|view|status|diff|check|clone|download)\\S+",
      ],
      ["netlify firebase wrangler fly flyctl serverless sls cdk vercel", "(pages )?(deploy|publish)"],
      ["gcloud", "(\\S+ )+deploy"],
      ["semantic-release gh-pages surge np release-it", "", "dry-run"],
      ["terraform tofu pulumi", "apply|up"],
      ["kubectl helm", "apply|install|upgrade|replace|patch|scale"],
    ],
  },
  {
    reason: UPLOADS,
    rows: [
      ["sftp ftp lftp tftp telnet socat ssh-copy-id sendmail mail mailx mutt msmtp swaks croc wormhole ngrok"],
      ["aws", "s3 (cp|mv|sync) (\\S+ )+s3://\\S*|s3api (put|upload)-\\S+"],
      ["gsutil gcloud", "(storage )?(cp|mv|rsync) (\\S+ )+gs://\\S*"],
      ["s3cmd", "put|sync"],
      ["az", "storage \\S+ upload\\S*"],
      ["azcopy rclone", "(copy|move|sync|copyto|moveto|rcat) (\\S+ )*[^\\s/]+:\\S*"],
      ["hf huggingface-cli", "upload\\S*"],
      ["openssl", "s_client"],
    ],
  },
  {
    reason: "it deletes data that undo cannot restore",
    verdict: "irreversible",
    rows: [
      ["docker podman", "(system|volume|image|container) prune|volume (rm|remove)"],
      ["aws", "s3 (rm|rb)|\\S+ (delete|terminate)-\\S+"],
      ["gsutil s3cmd", "rm|rb|del"],
      ["gcloud az", "(\\S+ )+(delete|rm)"],
      ["rclone", "delete\\w*|purge|sync", "n dry-run"],
      ["kubectl helm", "delete|uninstall"],
      ["terraform tofu pulumi cdk zfs", "destroy"],
      ["gio", "remove|trash"],
      ["hg", "purge|revert|strip"],
      ["svn", "revert"],
      ["redis-cli", "flush(all|db)"],
      ["dropdb trash-empty lvremove vgremove pvremove"],
    ],
  },
  {
    reason: "it reads stored passwords or keys",
    rows: [
      ["security", "(find-\\w+-password|dump-keychain|export)"],
      ["secret-tool", "lookup|search"],
      ["gh", "auth token"],
    ],
  },
];

/** Programs that become risky with one option. */
const OPTIONS: [programs: string, options: string, reason: string][] = [
  ["fuser", "k kill", "it ends other processes"],
  ["docker podman", "push", "it publishes"],
  ["vercel", "prod", "it publishes"],
  ["gpg gpg2", "export-secret-keys export-secret-subkeys", "it reads stored passwords or keys"],
];

const FORMATS = /^(mkfs(\..+)?|mke2fs|mkdosfs|mkntfs|mkexfatfs|mkswap|newfs(_.+)?|blkdiscard|pvcreate)$/;
const PARTITIONS = /^(wipefs|[sc]?fdisk|s?gdisk|parted|badblocks|hdparm)$/;

export function judgeKind(call: Call): void {
  const { name, args, found } = call;
  const { has, operands } = readOptions(args);
  if (args.length === 1 && /^--(help|version)$/.test(args[0] ?? "")) return;
  judgeRunner(call);
  if (FORMATS.test(name) || PARTITIONS.test(name)) judgeDiskTool(call);
  if (name === "gh") judgeGitHub(call);
  if (name === "python" && operands[0] === "setup.py")
    judgeKind({ ...call, name: "setup.py", args: operands.slice(1) });
  for (const [programs, options, reason] of OPTIONS)
    if (list(programs).includes(name) && has(options)) found.ask(reason);

  for (const { reason, verdict, subcommand, unless } of ROWS.get(name) ?? []) {
    if (unless && (name.includes("kill") ? list(unless).includes(args[0]?.slice(1) ?? "") : has(unless))) continue;
    const tails = subcommands(name === "kill" ? args.map((arg) => arg.replace(/^-(?=\d)/, "")) : args);
    if (subcommand && name !== "kill" && tails[0]?.startsWith(UNKNOWN))
      found.ask(`what it asks of ${name} is not known beforehand`);
    if (subcommand && !tails.some((tail) => new RegExp(`^(${subcommand})( |$)`, "i").test(tail))) continue;
    if (verdict === "block") found.block(reason);
    else found.ask(reason, verdict === "irreversible");
  }
}

const ROWS = Map.groupBy(
  KINDS.flatMap(({ reason, verdict, rows }) =>
    rows.flatMap(([programs, subcommand, unless]) =>
      list(programs).map((program) => ({ program, subcommand, unless, reason, verdict })),
    ),
  ),
  ({ program }) => program,
);

/** The operands from each one that may be the subcommand: a word after an option may just be its value. */
function subcommands(args: string[]): string[] {
  const tails: string[] = [];
  const isOption = (arg = ""): boolean => /^[-+]/.test(arg);
  for (const [at, arg] of args.slice(0, 50).entries()) {
    if (isOption(arg)) continue;
    tails.push(
      args
        .slice(at, at + 50)
        .filter((word) => !isOption(word))
        .join(" "),
    );
    if (!isOption(args[at - 1]) || args[at - 1]?.includes("=") || /^(run|status|show)$/.test(arg)) break;
  }
  return tails;
}

function judgeDiskTool(call: Call): void {
  const { name, args, found } = call;
  const { has, operands } = readOptions(args);
  if (PARTITIONS.test(name)) {
    const looks =
      name === "wipefs" ? !has("a all o offset") || has("n no-act") : has("l list p print") || args.includes("print");
    if (looks) return;
    const erases =
      name === "wipefs" || has("Z z zap zap-all w delete security-erase") || /\b(mklabel|rm)\b/.test(args.join(" "));
    found.ask("it changes a disk", true);
    if (!erases) return;
  }
  const paths = pathsOf(call, operands);
  const image =
    !paths.some((path) => /^\/dev\/|\0/.test(path)) && paths.some((path) => /\.(img|iso|raw|bin)$/.test(path));
  if (image) found.ask("it erases what is in a disk image", true);
  else found.block("it erases a disk");
}

function judgeGitHub({ args, found }: Call): void {
  const { has, values, operands } = readOptions(args, "X method");
  found.sources.add("GitHub");
  found.configuresGit ||= operands[1] === "checkout";
  const [method = has("f F field raw-field input") ? "POST" : "GET"] = values("X method");
  if (operands[0] === "api" && method.toUpperCase() !== "GET") found.ask("it publishes");
}
