/** Shorter values are placeholders, and masking them would garble ordinary text. */
const SHORTEST_SECRET = 8;
/** A stream is held back only once this much of a secret has come, so that ordinary text never waits. */
const TELLING_START = 5;
const MASK = /\[hidden secret [\w.:-]+\]/;
const SECRET_FIELD = /(token|secret|password|pass|key|verifier)$/i;
/** Base64 and the like, as in a signature or a picture. */
const ENCODED = /^[\w+/=.-]*$/;

export interface Masks {
  /** Masks a value from now on, in the forms that it may turn up in. */
  hide(name: string, value: string): void;
  mask(text: string): string;
  /** Masks each string in a JSON value, but for signatures under `opaque` and the bytes of `images`. */
  maskAll<T>(value: T): T;
  /** For text that comes in pieces, which may split a secret. `flush` gives what is still held back. */
  maskStream(): { push(text: string): string; flush(): string };
  /** Whether the text holds a mask, as when a model echoes a masked result. */
  isMasked(text: string): boolean;
}

export function createMasks(): Masks {
  /** The longest first, since one secret may hold another. */
  let masks: [secret: string, mask: string][] = [];

  const mask = (text: string): string =>
    masks.reduce((masked, [secret, mask]) => masked.replaceAll(secret, mask), text);

  function maskAll(value: unknown, sealed: boolean): unknown {
    if (typeof value === "string") return sealed && ENCODED.test(value) ? value : mask(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => maskAll(item, sealed));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, maskAll(item, sealed || key === "opaque" || key === "images")]),
    );
  }

  /** The length of the longest end of the text that a secret starts with. */
  function openEnd(text: string): number {
    let longest = 0;
    for (const [secret] of masks) {
      let at = Math.max(0, text.length - secret.length + 1) - 1;
      do at = text.indexOf(secret.charAt(0), at + 1);
      while (at >= 0 && !secret.startsWith(text.slice(at)));
      if (at >= 0) longest = Math.max(longest, text.length - at);
    }
    return longest;
  }

  return {
    hide(name, value) {
      const label = `[hidden secret ${name.replace(/[^\w.:-]/g, "_")}]`;
      const forms = partsOf(value.trim())
        .filter((part) => part.length >= SHORTEST_SECRET)
        .flatMap((part) => [part, JSON.stringify(part).slice(1, -1), encodeURIComponent(part.toWellFormed())])
        .flatMap((form) => [form, form.replaceAll("/", "\\/")]);
      masks = [...new Map([...forms.map((form) => [form, label] as [string, string]), ...masks])];
      masks.sort(([a], [b]) => b.length - a.length);
    },
    mask,
    maskAll: <T>(value: T) => (masks.length === 0 ? value : (maskAll(value, false) as T)),
    maskStream() {
      /** The end of the text so far that may start a secret, and the part of that which has gone out. */
      let [open, shown] = ["", ""];
      return {
        push(text) {
          const masked = mask(open + text);
          open = masked.slice(masked.length - openEnd(masked));
          const from = masked.startsWith(shown) ? shown.length : 0;
          const to = open.length < TELLING_START ? masked.length : Math.max(from, masked.length - open.length);
          shown = masked.slice(masked.length - open.length, to);
          return masked.slice(from, to);
        },
        flush() {
          const rest = open.slice(shown.length);
          open = shown = "";
          return rest;
        },
      };
    },
    isMasked: (text) => MASK.test(text),
  };
}

/** The password in an address, as typed and as meant. */
export function passwordsIn(address: string): string[] {
  const typed = /^\w+:\/\/[^:/]*:(.+)@/.exec(address)?.[1];
  if (!typed) return [];
  try {
    return [typed, decodeURIComponent(typed)];
  } catch {
    return [typed];
  }
}

/** A value, and whatever in it is a secret by itself: a password, a webhook's or a bot's token, a field of JSON. */
function partsOf(value: string): string[] {
  const token = /(?:\/webhooks\/\d+\/|^\d+:)([\w-]+)/.exec(value)?.[1];
  const parts = [value, ...passwordsIn(value), ...(token ? [token] : [])];
  try {
    if (/^[[{]/.test(value)) {
      JSON.parse(value, (key, field) => {
        if (typeof field === "string") parts.push(...(SECRET_FIELD.test(key) ? [field] : passwordsIn(field)));
        return field;
      });
    }
  } catch {
    // It only looked like JSON.
  }
  return parts;
}
