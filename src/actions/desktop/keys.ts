import { Failure } from "../../host/failure.ts";
import type { Input } from "./drivers/driver.ts";

/** Keys that go down together, modifiers first. A character stands for itself, and other keys have X11's names. */
export type Chord = string[];

const MODIFIERS = ["ctrl", "alt", "shift", "super"];
const MOST_CHORDS = 50;

/** Each key, and what else it is called. */
const SPELLINGS = `ctrl control, alt option opt, shift, super cmd command meta win windows, Return enter kpenter, Tab, space spacebar,
  BackSpace, Delete del, Escape esc, Insert ins, Home, End, Page_Up prior pgup, Page_Down next pgdn, Up arrowup, Down arrowdown,
  Left arrowleft, Right arrowright, Menu, Print printscreen, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12`;
const PUNCTUATION = {
  ...{ plus: "+", minus: "-", equal: "=", comma: ",", period: ".", slash: "/", backslash: "\\", semicolon: ";" },
  ...{ apostrophe: "'", grave: "`", bracketleft: "[", bracketright: "]" },
};

const NAMES = new Map([
  ...Object.entries(PUNCTUATION),
  ...SPELLINGS.split(/,\s+/).flatMap((line) => {
    const names = line.split(" ");
    return names.map((name): [string, string] => [bare(name), names[0] ?? ""]);
  }),
]);

function bare(name: string): string {
  return name.toLowerCase().replace(/_[lr]$|_/g, "");
}

/** Reads "ctrl+s", or several such with spaces between. Only known keys come out, so none can pass for a command. */
export function readChords(text: string): Chord[] {
  const written = text
    .trim()
    .replace(/\s+\+\s+/g, "+")
    .split(/\s+/);
  if (written.length > MOST_CHORDS) throw new Failure(`One step can press ${MOST_CHORDS} keys at most.`);
  return written.map((chord) => {
    const keys = chord.split(/(?<=[^+])\+/).map((name) => {
      const key = /^[!-~]$/.test(name) ? name.toLowerCase() : NAMES.get(bare(name));
      if (key) return key;
      throw new Failure(
        `There is no key named "${name}". Use names such as Return, Page_Down or ctrl+s, or type text.`,
      );
    });
    const others = keys.filter((key) => !MODIFIERS.includes(key));
    if (others.length > 1) throw new Failure(`${chord} has more than one key besides its modifiers.`);
    return [...MODIFIERS.filter((key) => keys.includes(key)), ...others];
  });
}

/** The keys to hold during a click. */
export function readModifiers(text = ""): Chord {
  const keys = text.trim() ? readChords(text).flat() : [];
  if (keys.every((key) => MODIFIERS.includes(key))) return keys;
  throw new Failure("Only ctrl, alt, shift and cmd can be held while the mouse is used.");
}

export function pressing(chord: Chord): Input[] {
  return chord.map((key) => ({ key, down: true }));
}

export function releasing(chord: Chord): Input[] {
  return chord.map((key) => ({ key, down: false })).reverse();
}
