// Sits between Playwright and the browser, and stops every request until it is let through. Playwright's own routes
// would miss redirects, and turn the cache off.
import type { Message, Transport } from "./link.ts";

/** Above any id that Playwright gives its commands. */
const OWN_IDS = 1_000_000_000;
const PATTERNS = [{ requestStage: "Request" }, { requestStage: "Response", resourceType: "Document" }];

export interface PageRequest {
  url: URL;
  method: string;
  /** The protocol's resource type, such as "Document" or "XHR". */
  type: string;
  /** It replaces what the tab shows. */
  top: boolean;
}

export interface Listener {
  /** `tab` is a target id, with frames and pop-ups counted as their opener's. A service worker gives its origin. */
  admit(tab: string, request: PageRequest): Promise<boolean>;
  /** The tab is about to open another, or to download. */
  opening(tab: string): void;
  /** The target id of the tab that Playwright has just asked for. */
  created(tab: string): void;
}

interface Paused {
  requestId: string;
  request: { url: string; method: string };
  frameId: string;
  resourceType: string;
  responseErrorReason?: string;
  responseStatusCode?: number;
  responseHeaders?: { name: string; value: string }[];
}

export function tap(inner: Transport, listener: Listener): Transport {
  const sessions = new Map<string, { tab: string; targetId: string; type: string }>();
  let creation: number | undefined;
  const outer: Transport = {
    send(message) {
      if (message.method === "Target.createTarget") creation = message.id;
      inner.send(message);
    },
    close: () => inner.close(),
  };
  let id = OWN_IDS;
  const send = (sessionId: string, method: string, params: Message["params"]): void =>
    inner.send({ id: ++id, sessionId, method, params });

  function attach(parent: string | undefined, params: unknown): void {
    const { sessionId, targetInfo } = params as {
      sessionId: string;
      targetInfo: { targetId: string; type: string; url: string; openerId?: string };
    };
    const { targetId, type, url, openerId } = targetInfo;
    if ((parent && !sessions.has(parent)) || !/^(page|iframe|service_worker)$/.test(type)) return;
    const origin = parent ? sessions.get(parent) : sessions.values().find((each) => each.targetId === openerId);
    const own = type === "service_worker" ? (URL.parse(url)?.origin ?? "") : targetId;
    sessions.set(sessionId, { tab: origin?.tab ?? own, targetId, type });
    // A new target waits for Playwright to let it run, so this comes before its first request.
    send(sessionId, "Fetch.enable", { patterns: PATTERNS });
  }

  async function decide(sessionId: string, paused: Paused): Promise<void> {
    const {
      requestId,
      request,
      frameId,
      resourceType: type,
      responseStatusCode: responseCode,
      responseHeaders,
    } = paused;
    const session = sessions.get(sessionId);
    if (
      responseCode === 200 &&
      responseHeaders?.some(({ name, value }) => /^content-type application\/pdf/i.test(`${name} ${value}`))
    ) {
      // In the viewer a PDF would look downloaded, with nothing on disk.
      const isDisposition = ({ name }: { name: string }): boolean => /^content-disposition$/i.test(name);
      const value = `attachment${responseHeaders.find(isDisposition)?.value.replace(/^\s*(inline|attachment)?;?/i, ";") ?? ""}`;
      const headers = [
        ...responseHeaders.filter((each) => !isDisposition(each)),
        { name: "Content-Disposition", value },
      ];
      return send(sessionId, "Fetch.continueResponse", { requestId, responseCode, responseHeaders: headers });
    }
    if (responseCode || paused.responseErrorReason) return send(sessionId, "Fetch.continueRequest", { requestId });
    const url = URL.parse(request.url);
    const top = type === "Document" && session?.type === "page" && frameId === session.targetId;
    const allowed =
      url && (await listener.admit(session?.tab ?? "", { url, method: request.method, type, top }).catch(() => false));
    // An aborted navigation leaves the page as it was, with its form still filled.
    if (allowed) send(sessionId, "Fetch.continueRequest", { requestId });
    else send(sessionId, "Fetch.failRequest", { requestId, errorReason: "Aborted" });
  }

  inner.onclose = (reason) => outer.onclose?.(reason);
  inner.onmessage = (message) => {
    const { method, sessionId, params } = message;
    if (message.id === 0 || (message.id ?? 0) > OWN_IDS) return;
    if (method === "Fetch.requestPaused" && sessionId) return void decide(sessionId, params as unknown as Paused);
    if (method === "Target.attachedToTarget") attach(sessionId, params);
    if (method === "Target.detachedFromTarget") sessions.delete(String(params?.sessionId));
    if (method === "Page.windowOpen" || method === "Page.downloadWillBegin")
      listener.opening(sessions.get(sessionId ?? "")?.tab ?? "");
    if (message.result && message.id === creation) listener.created((message.result as { targetId: string }).targetId);
    // Playwright counts on the promises of one message being settled before the next comes.
    setImmediate(() => outer.onmessage?.(message));
  };
  return outer;
}
