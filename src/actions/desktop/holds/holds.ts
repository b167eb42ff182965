// Decides which steps need the person even in Full Auto. A screen shows far less than a page's source, so doubt asks.
import { type Hold, holdForWords } from "../../browser/holds/holds.ts";
import { amountIn, type Order } from "../../browser/holds/order.ts";
import { CHECKOUT, ONWARD, plain } from "../../browser/holds/words.ts";
import type { Effect } from "../../effect.ts";
import type { Window } from "../drivers/driver.ts";
import type { Chord } from "../keys.ts";
import { isEditor, nameOf, runsCommands, showsFiles } from "./windows.ts";

/** What the keyboard did last in this window, since the last click. */
export type Caret = "typed" | "tabbed" | undefined;

/** Buttons whose meaning lies in a question elsewhere. */
const AGREES =
  /^\W*(ok|okay|yes|confirm|submit|accept|agree|i agree|allow|approve|continue|proceed|finish|done|apply|run|execute|install|uninstall|replace|overwrite|empty|clear|reset|format|don't save|share|reply|comment|forward|invite|upload|subscribe|upgrade|book|transfer|sign(?! ?in)|paste|restart|shut ?down|ja|oui|s[ií]m?|best.tigen|weiter|confirm\w+|valider|aceptar|continu\w+)(?!\p{L})/u;
/** Keys that move, select, copy, save or undo in nearly every program. */
const HARMLESS =
  /^((ctrl\+|alt\+|shift\+|super\+)*(Tab|Up|Down|Left|Right|Home|End|Page_Up|Page_Down)|Escape|(ctrl|super)\+[acflnstvyz+=0-]|(ctrl|super)\+shift\+z|(shift\+)?[!-"$-~]|ctrl|alt|shift|super)$/;
/** Icons and other scripts come out of OCR as stray signs, or with capitals and digits in the middle of words. */
const SCRAPS = /[^\p{L}\p{N} .,:'’&/…!?@_-]|\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}|\p{L}\d\p{L}/u;

function doubt(reason: string): Effect[] {
  return [{ kind: "consent", reason }];
}

function effectOf(hold: Hold, window?: Window): Effect {
  const place = nameOf(window);
  return hold === "discard"
    ? { kind: hold, what: `something in ${place}` }
    : { kind: hold, via: "screen", to: [place] };
}

export function commandHold(command: string, window?: Window): Effect[] {
  const reason = `${nameOf(window)} can run commands, outside Mori's sandbox`;
  return [{ kind: "exec", command, risk: { verdict: "ask", reason } }];
}

/** `label` is empty where there are marks that cannot be read, and missing where there are none. */
export function holdForClick(label: string | undefined, window?: Window): Effect[] {
  const atCheckout = [CHECKOUT, ONWARD].some((words) => words.test(plain(window?.title ?? "")));
  const said = plain(label ?? "");
  const order: Order = { checkout: atCheckout ? "surely" : "no", items: [] };
  // The English OCR has no ö.
  const hold = holdForWords(said, order) ?? holdForWords(said.replace(/[oé6]/, "ö"), order);
  if (hold) return [effectOf(hold, window)];
  if (atCheckout || amountIn(said) !== undefined) return doubt("it may be part of a purchase");
  if (label === undefined) return [];
  if (AGREES.test(said)) return doubt(`"${label}" may confirm a message, a purchase or a deletion`);
  const isLegible = /\p{L}{3}|^no$/u.test(said) && !SCRAPS.test(label);
  return isLegible ? [] : doubt("Mori cannot read what is at that spot, and it may send, buy or delete");
}

export function holdForDoubleClick(window?: Window): Effect[] {
  return showsFiles(window) ? doubt("opening a file this way may run it as a program") : [];
}

export function holdForKeys(chords: Chord[], window: Window | undefined, caret: Caret): Effect[] {
  const names = chords.map((chord) => chord.join("+"));
  if (runsCommands(window)) return commandHold(names.join(" "), window);
  const inText = isEditor(window) || (caret === "typed" && names.length === 1);
  const edits = (name: string): boolean =>
    (inText && /^(BackSpace|Delete|space|(ctrl|super)\+x)$/.test(name)) || (isEditor(window) && name === "Return");
  const name = names.find((name) => !HARMLESS.test(name) && !edits(name));
  if (!name) return [];
  if (/Delete|BackSpace/.test(name)) return [effectOf("discard", window)];
  return doubt(`${name} may send, buy or delete something in ${nameOf(window)}`);
}

export function holdForTyping(text: string, window: Window | undefined, caret: Caret): Effect[] {
  if (runsCommands(window)) return commandHold(text, window);
  if (isEditor(window)) return [];
  if (text.includes("\n")) return doubt(`a line break is Enter, which may send something in ${nameOf(window)}`);
  const afterTab = caret === "tabbed" ? text : (/\t.*/.exec(text)?.[0] ?? "");
  return afterTab.includes(" ") || !text.trim() ? doubt("a space presses a button, if one has the focus") : [];
}
