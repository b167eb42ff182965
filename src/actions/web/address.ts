import { Failure } from "../../host/failure.ts";
import type { Effect } from "../effect.ts";

/** An address as a person types it. Other schemes would get round the file gate, or run code in a page. */
export function readAddress(text: string): URL {
  const given = text.trim().replace(/^<(.*)>$/, "$1");
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(given);
  const isLocal = /^(localhost|[\d.]+|\[.*\])(:\d+)?([/?#]|$)/i.test(given);
  if (/^(file:|~|\.{0,2}\/(?!\/)|[a-z]:\\)/i.test(given))
    throw new Failure(`${given} is a file, not a web address. Use read_file, or serve its folder with run_command.`);
  const url = URL.parse(hasScheme ? given : `${isLocal ? "http" : "https"}://${given}`);
  if (!url) throw new Failure(`"${given}" is not a web address. Give one such as https://example.com/page.`);
  if (!isWeb(url)) throw new Failure(`Only http and https addresses can be opened, not ${url.protocol}`);
  return url;
}

export function isWeb({ protocol }: URL): boolean {
  return protocol === "http:" || protocol === "https:";
}

/** Headers and typed text reach a host just as a query does, so the gate sees them as one. */
export function carrying(url: URL, data: string): Effect {
  return { kind: "fetch", url: `${url.origin}/?${new URLSearchParams({ data })}` };
}
