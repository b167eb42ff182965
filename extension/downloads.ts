import type { Message } from "../src/actions/browser/link.ts";

const CLAIM_MS = 120_000;
const STRAY_MS = 5000;

export interface Downloads {
  /** A download from this address is one of Mori's tabs'. The user's own are never reported. */
  claim(url: string, frameId: string, name?: string): void;
  forget(): void;
}

/** Reports Mori's downloads with the events that a browser sends. */
export function followDownloads(send: (message: Message) => void): Downloads {
  const claims = new Map<string, { frameId: string; name?: string; at: number }>();
  const begun = new Set<number>();
  const reported = new Set<number>();

  /** When each unclaimed download began. A small one can be over before its claim comes. */
  const strays = new Map<number, number>();

  async function report(id: number): Promise<void> {
    const [item] = await chrome.downloads.search({ id });
    if (!item || reported.has(id) || (!item.filename && item.state === "in_progress")) return;
    const { url, finalUrl, filename, state } = item;
    const guid = `download-${id}`;
    const claim = claims.get(finalUrl) ?? claims.get(url);
    if (claim && Date.now() - claim.at < CLAIM_MS && !begun.has(id)) {
      for (const each of [url, finalUrl]) claims.delete(each);
      begun.add(id);
      strays.delete(id);
      const suggestedFilename = claim.name ?? filename.split(/[\\/]/).at(-1);
      send({ method: "Browser.downloadWillBegin", params: { guid, url, frameId: claim.frameId, suggestedFilename } });
    }
    if (!begun.has(id)) strays.set(id, Date.parse(item.startTime));
    if (state === "in_progress" || !begun.delete(id)) return;
    reported.add(id);
    send({
      method: "Browser.downloadProgress",
      params: { guid, filePath: filename, state: state === "complete" ? "completed" : "canceled" },
    });
  }
  chrome.downloads.onChanged.addListener(({ id }) => report(id));

  return {
    claim(url, frameId, name) {
      claims.set(url, { frameId, name, at: Date.now() });
      for (const [id, began] of strays) {
        if (Date.now() - began < STRAY_MS) void report(id);
        else strays.delete(id);
      }
    },
    forget() {
      claims.clear();
      begun.clear();
    },
  };
}
