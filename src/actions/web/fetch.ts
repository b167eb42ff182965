import { isUtf8 } from "node:buffer";
import { fitImage } from "../../host/runtime/images.ts";
import { decodeText } from "../../host/text.ts";
import type { Outcome, RunContext } from "../action.ts";
import { runJob } from "../documents/worker/run.ts";
import { formatSize } from "../files/bytes.ts";
import type { Scope } from "../scope.ts";
import { type Reply, readAll, request, type Sending } from "./request.ts";

const ERROR_EXCERPT = 1000;
const HINTS: Record<number, string> = {
  401: " It wants a login; browser_open can show it.",
  403: " It may refuse programs; try browser_open.",
  429: " It limits requests; wait before the next.",
};

export async function fetchPage(url: URL, whole: boolean, scope: Scope, context: RunContext): Promise<Outcome> {
  const reply = await request(url, {}, scope, context);
  const bytes = await readAll(reply);
  const type = reply.headers.get("content-type") ?? "";
  const outside = reply.url.host;
  const moved = reply.url.href === url.href ? "" : `Redirected to ${reply.url.href}\n`;
  if (reply.ok && /^image\/(?!svg)/.test(type))
    return { outside, text: `${moved}A picture of ${formatSize(bytes.length)}.`, images: [await fitImage(bytes)] };

  const start = bytes.toString("latin1", 0, 1024);
  const isPage = (/html/.test(type) && !/^(%PDF-|PK)/.test(start)) || (!type && /^\s*<(!doctype )?html/i.test(start));
  let text: string;
  if (isPage)
    text = (await import("./content.ts")).pageToMarkdown((await decode(reply, bytes)) ?? "", reply.url, whole);
  else if (!reply.ok || /^text\/(?!html|rtf)|[/+](json|xml|javascript)\b/.test(type))
    text = (await decode(reply, bytes)) ?? "";
  else text = "";
  if (!reply.ok) {
    const status = `${reply.url.href} answered ${reply.status}.${HINTS[reply.status] ?? ""}`;
    return { outside, failed: true, text: `${status}\n${text.slice(0, ERROR_EXCERPT)}`.trim().toWellFormed() };
  }
  if (!text && !isPage && bytes.length > 0) {
    const name = `${reply.url.origin}${reply.url.pathname}`;
    text = await runJob(scope.host, "toMarkdown", { bytes, name }, context.signal);
  }
  return { outside, text: moved + (text || "The page is empty.") };
}

export async function callAddress(url: URL, sending: Sending, scope: Scope, context: RunContext): Promise<Outcome> {
  const headers = { accept: "*/*", ...sending.headers };
  const receipt = (state: "accepted" | "refused"): Outcome["receipts"] =>
    sending.method === "GET" ? [] : [{ via: "http", to: url.host, state }];
  const reply = await request(url, { ...sending, headers }, scope, context);
  const bytes = await readAll(reply);
  const body =
    (await decode(reply, bytes)) ?? `[${formatSize(bytes.length)} of binary data; save it with download_file]`;
  const shown = [...reply.headers].filter(([name]) => name !== "set-cookie").map((pair) => pair.join(": "));
  return {
    outside: reply.url.host,
    failed: !reply.ok,
    text: [`HTTP ${reply.status}`, ...shown, "", body].join("\n").trimEnd(),
    receipts: receipt(reply.ok ? "accepted" : "refused"),
  };
}

/** In the encoding that the server or the page declares, else in the one detected. */
async function decode({ headers }: Reply, bytes: Buffer): Promise<string | undefined> {
  const declaration = `${headers.get("content-type")} ${bytes.toString("latin1", 0, 1024)}`;
  const declared = /charset=["']?([\w-]+)/i.exec(declaration)?.[1];
  if (declared && !isUtf8(bytes)) {
    const { default: iconv } = await import("iconv-lite");
    // On the web this label has always meant its Windows superset.
    const encoding = declared.replace(/^(iso-8859-1|latin1)$/i, "windows-1252");
    if (iconv.encodingExists(encoding)) return iconv.decode(bytes, encoding);
  }
  return (await decodeText(bytes))?.text;
}
