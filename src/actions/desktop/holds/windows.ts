import { Refusal } from "../../gate/gate.ts";
import type { Driver, Window } from "../drivers/driver.ts";

/** The native window, or a browser that shows Mori's page. */
const OWN_TITLE = /^Mori($|\s[-–—]\s|\sand \d+ more page)/;
const TERMINAL =
  /term|konsole|console|tilix|kitty|alacritty|rxvt|ghostty|guake|yakuake|tilda|ptyxis|sakura|blackbox|putty|mintty|conemu|powershell|pwsh|^(st(-256color)?|kgx|foot|cmd|conhost|wsl|hyper|tabby|(dev\.)?warp.*)$/i;
/** Launchers, and editors with a shell inside. */
const RUNS_COMMANDS =
  /krunner|rofi|dmenu|gmrun|appfinder|launcher|spotlight|raycast|alfred|script editor|emacs|vim|jetbrains|intellij|pycharm|webstorm|codium|xcode|devenv|^(code(-oss)?|visual studio code|cursor|(dev\.zed\.)?zed)$/i;
const EDITOR =
  /gedit|text-?editor|textedit|mousepad|pluma|leafpad|featherpad|kwrite|notepad|wordpad|libreoffice|soffice|calculator|^(xed|xedit|winword|excel|microsoft (word|excel)|pages|numbers)$/i;

const FILES = /nautilus|dolphin|thunar|nemo|caja|pcmanfm|desktop|plasmashell|gjs|^(finder|explorer)$/i;

export function showsFiles(window?: Window): boolean {
  return !window || FILES.test(window.app);
}

export function runsCommands(window?: Window): boolean {
  const { app = "", title = "" } = window ?? {};
  return TERMINAL.test(app) || RUNS_COMMANDS.test(app) || /^Run( a Command| Application)?$/i.test(title);
}

/** A document's window, in which Enter and Delete only change the text. Its dialogs have plain titles. */
export function isEditor(window?: Window): boolean {
  return EDITOR.test(window?.app ?? "") && /\s[-–—]\s|\.\w{2,4}$|^untitled|calculator/i.test(window?.title ?? "");
}

export function nameOf(window?: Window): string {
  if (!window) return "the desktop";
  return window.title ? `"${window.title.slice(0, 80)}"${window.app && ` (${window.app})`}` : window.app || "a pop-up";
}

/** Where the model could answer Mori's questions or change its settings, it gets no input, whatever anyone approves. */
export async function refuseOwn(driver: Driver, window?: Window): Promise<void> {
  if (!window || !(await isOwn(driver, window))) return;
  throw new Refusal(
    "blocked",
    "Blocked: that is Mori's own window, or the terminal that it runs in, which only the user may work. Bring another to the front with focus_window.",
  );
}

async function isOwn(driver: Driver, { title, app, pid, program }: Window): Promise<boolean> {
  if (OWN_TITLE.test(title) || /^mori$/i.test(app) || program === process.execPath) return true;
  // A menu or a drop-down list has no title, and belongs to the window with the focus.
  if (!title) return OWN_TITLE.test((await driver.focused())?.title ?? "");
  return pid !== undefined && runsCommands({ id: "", title, app }) && (await driver.ancestors()).includes(pid);
}
