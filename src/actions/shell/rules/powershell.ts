// Windows has no sandbox and PowerShell no parser here, so only plain, known commands run without asking.
import type { Risk } from "../../effect.ts";

const ROOT = String.raw`["']?([a-z]:[\\/]?((Windows|Users|Program Files[^\\/"']*)[\\/]?)?|[\\/]|(~|\$HOME|\$env:(USERPROFILE|SystemRoot|windir|SystemDrive)|%USERPROFILE%)[\\/]?)\*?["']?(?=[\s;|)]|$)`;
const REMOVE = String.raw`\b(Remove-Item|ri|rm|rmdir|rd|del|erase)\b`;

const BLOCKS: [RegExp, string][] = [
  [/\b(Format-Volume|Clear-Disk|Remove-Partition|diskpart)\b|\bformat(\.com)?\s+[a-z]:/i, "it erases a disk"],
  [/\\\\\.\\PhysicalDrive/i, "it writes straight to a disk"],
  [new RegExp(String.raw`${REMOVE}[^;|\n]{0,500}?[\s:,]${ROOT}`, "i"), "it would delete a protected folder"],
];

const READERS =
  /^(Get-(ChildItem|Content|Item|Location|Date|Process|Command|Help|FileHash|Member|Service)|(Select|Sort|Measure|Group|Compare|Where)-Object|Select-String|Format-(Table|List)|Out-(String|Null)|(Test|Resolve|Split|Join)-Path|Write-(Output|Host)|Convert(To|From)-(Json|Csv)|Start-Sleep|ls|dir|gci|cat|type|gc|pwd|echo|sls|sort|select|measure|findstr|where|whoami|hostname|tree|tsc|pytest)$/i;
const EVERYDAY =
  /^(git (status|diff|log|show|add|commit|blame|rev-parse|ls-files)|(npm|pnpm|yarn|bun) (test|run|install|ci|ls)|(cargo|go|dotnet) (build|test|check|vet|fmt)|(node|python|py|git|npm) (--version|-v))( |$)/i;
/** What could run or write something, or name something that the words do not show. */
const ACTIVE = /[$`&<>(){}@%]|[\u2010-\u201f]|--output/;
const GUARDED =
  /\.(ssh|aws|azure|gnupg|kube|npmrc|netrc|git-credentials)\b|id_(rsa|ed25519|ecdsa)|AppData|\bmori\b|\b(env|hk(cu|lm)|cert):|\\\\|~|\.\.|[a-z]:[\\/]/i;

export function judgePowerShell(command: string): Risk | undefined {
  const code = command.replace(/^powershell\s+(-(NoProfile|NonInteractive|NoLogo|Command|c)\s+)*/i, "").trim();
  const withoutText = code.replace(/'[^'\n]*'|"[^"$`\n]*"/g, "text");
  const parts = withoutText.split(/&&|\|\||[;|\r\n]/).map((part) => part.trim().replace(/\s+/g, " "));
  const isPlain = (part: string): boolean =>
    part === "" ||
    (!ACTIVE.test(part) && !/['"]/.test(part) && (READERS.test(part.split(" ")[0] ?? "") || EVERYDAY.test(part)));
  const plain = parts.every(isPlain) && !/[\u2018-\u201f]/.test(code);

  const blocked = !plain && BLOCKS.find(([pattern]) => pattern.test(code.replaceAll("`", "")));
  if (blocked) return { verdict: "block", reason: blocked[1] };
  if (new RegExp(REMOVE, "i").test(withoutText) || /\bgit\b.*\b(reset|clean|restore)\b/i.test(withoutText)) {
    return { verdict: "ask", reason: "it may delete what undo cannot restore", irreversible: true };
  }
  if (!plain) return { verdict: "ask", reason: "in PowerShell, only plain reading and building runs without asking" };
  if (GUARDED.test(code.replace(/['"]/g, ""))) {
    return { verdict: "ask", reason: "it may read outside the working folder, and there is no sandbox" };
  }
  return undefined;
}
