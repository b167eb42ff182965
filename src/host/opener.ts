// The one way in which Mori hands something to the desktop. Nothing here goes through a shell or runs what it opens.
import { spawn } from "node:child_process";
import { realpathSync, statSync } from "node:fs";
import { dirname, extname } from "node:path";
import { Failure } from "./failure.ts";
import type { Host } from "./host.ts";
import { SECRET_VARIABLE } from "./secrets.ts";

export type Desktop = Pick<Host, "env">;

/** Kinds that a desktop shows in a viewer or editor. It runs too many others for a list of those to be complete. */
const VIEWED = new Set(
  `txt text md markdown log json jsonl yaml yml toml csv tsv ics vcf eml html htm pdf rtf epub docx xlsx pptx odt ods odp
   png jpg jpeg gif webp bmp tif tiff heic avif svg mp3 m4a wav flac ogg mp4 mov mkv webm zip`.split(/\s+/),
);

/** An opener that has not failed by then is waiting for the program that it started. */
const HANDOVER_MS = 1500;

/** Opens a web address in the default browser, or a mail address in the mail program. */
export async function openLink(desktop: Desktop, link: string): Promise<void> {
  const url = URL.parse(link);
  if (!url || !["http:", "https:", "mailto:"].includes(url.protocol))
    throw new Failure("Mori opens only web and mail links.");
  if (url.protocol === "mailto:") {
    // Some mail programs take `attach=` and add any file that it names.
    const fields = url.search.slice(1).split("&");
    url.search = fields.filter((field) => /^(to|cc|bcc|subject|body)=/i.test(field)).join("&");
  }
  await handOver(desktop, url.href.replace(/[ "]/g, encodeURIComponent));
}

/** Whether `openFile` takes this path: a document, a picture, a recording or a plain folder. */
export function isOpenable(path: string): boolean {
  const real = realpathSync(path);
  const entry = statSync(real);
  // On macOS a folder with an extension may be an application.
  if (entry.isDirectory()) return process.platform !== "darwin" || extname(real) === "";
  return entry.isFile() && VIEWED.has(extname(real).slice(1).toLowerCase());
}

export async function openFile(desktop: Desktop, path: string): Promise<void> {
  if (!isOpenable(path))
    throw new Failure(`Opening ${path} could run it as a program. Show it in its folder, and open it from there.`);
  await handOver(desktop, realpathSync(path));
}

/** Shows where a file is, in the file manager. */
export async function revealFile(desktop: Desktop, path: string): Promise<void> {
  statSync(path);
  if (process.platform === "darwin") return launch(desktop, "open", ["-R", path]);
  if (process.platform === "win32") return launch(desktop, "explorer.exe", ["/select,", path]);
  return handOver(desktop, realpathSync(dirname(path)));
}

function handOver(desktop: Desktop, target: string): Promise<void> {
  if (process.platform === "win32") return launch(desktop, "rundll32.exe", ["url.dll,FileProtocolHandler", target]);
  return launch(desktop, process.platform === "darwin" ? "open" : "xdg-open", [target]);
}

/** The environment for a program of the desktop's, which has no use for Mori's keys. */
export function desktopEnv({ env }: Desktop): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !SECRET_VARIABLE.test(name)));
}

/** Starts one of the desktop's own programs, which may outlive Mori. */
export function launch(desktop: Desktop, program: string, args: string[]): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env: desktopEnv(desktop), stdio: "ignore", detached: true });
    // Under Deno, `unref` throws when the program is missing.
    child.once("spawn", () => child.unref());
    const timer = setTimeout(resolve, HANDOVER_MS);
    const end = (trouble?: string): void => {
      clearTimeout(timer);
      if (trouble) reject(new Failure(trouble));
      else resolve();
    };
    child.on("error", () => end(`This system has no ${program}. Install it, and try again.`));
    // Explorer exits with 1 when all is well.
    child.on("exit", (code) =>
      end(code && program !== "explorer.exe" ? `${program} found no program for that. Set a default one.` : undefined),
    );
  });
}
