// Answers the DevTools protocol as a browser would whose only tabs are the ones that Mori opened.
import type { Message } from "../src/actions/browser/link.ts";
import { followDownloads } from "./downloads.ts";

export interface Bridge {
  obey(command: Message): Promise<void>;
  /** Hands every tab back to the user. */
  release(): void;
}

interface TargetInfo {
  targetId: string;
  browserContextId?: string;
}

export function createBridge(send: (message: Message) => void): Bridge {
  /** The target id of each of Mori's tabs. */
  const targets = new Map<number, string>();
  /** The pop-ups that are not attached yet, each with the tab that opened it. */
  const openers = new Map<number, number>();
  const sessions = new Map<string, chrome.debugger.DebuggerSession>();
  const downloads = followDownloads(send);
  let groupId: number | undefined;

  async function adopt(tabId: number, openerId?: string): Promise<string> {
    await chrome.debugger.attach({ tabId }, "1.3");
    const { targetInfo } = (await chrome.debugger.sendCommand({ tabId }, "Target.getTargetInfo")) as {
      targetInfo: TargetInfo;
    };
    const sessionId = `tab-${tabId}`;
    targets.set(tabId, targetInfo.targetId);
    sessions.set(sessionId, { tabId });
    const params = {
      sessionId,
      targetInfo: { browserContextId: "user", ...targetInfo, openerId },
      waitingForDebugger: false,
    };
    send({ method: "Target.attachedToTarget", params });
    // A pop-up window cannot hold a group, but Chrome's own bar still says that Mori is in it.
    await mark(tabId).catch(() => {});
    return targetInfo.targetId;
  }

  async function mark(tabIds: number): Promise<void> {
    groupId = await chrome.tabs.group({ tabIds, groupId }).catch(() => chrome.tabs.group({ tabIds }));
    await chrome.tabGroups.update(groupId, { title: "Mori", color: "green" });
  }

  async function openTab(): Promise<number> {
    const url = "about:blank";
    const tab = await chrome.tabs.create({ url }).catch(async () => (await chrome.windows.create({ url }))?.tabs?.[0]);
    if (tab?.id === undefined) throw new Error("Chrome did not open a tab.");
    return tab.id;
  }

  async function perform({ sessionId, method = "", params = {} }: Message): Promise<unknown> {
    if (sessionId) {
      const session = sessions.get(sessionId);
      if (!session) throw new Error("Target closed");
      return chrome.debugger.sendCommand(session, method, params);
    }
    switch (method) {
      case "Browser.getVersion":
        return {
          product: /Chrome\/[\d.]+/.exec(navigator.userAgent)?.[0],
          revision: "",
          userAgent: navigator.userAgent,
        };
      case "Target.createTarget":
        return { targetId: await adopt(await openTab()) };
      case "Target.closeTarget":
        for (const [tabId, targetId] of targets) if (targetId === params.targetId) await chrome.tabs.remove(tabId);
        return { success: true };
      case "Target.setAutoAttach":
      case "Target.getTargetInfo":
      case "Browser.setDownloadBehavior":
        return {};
      default:
        throw new Error(`${method} is not available through the extension.`);
    }
  }

  chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, given) => {
    const frameId = targets.get(tabId);
    const params = given as Record<string, string>;
    if (!frameId) return;
    if (method === "Target.attachedToTarget")
      sessions.set(String(params.sessionId), { tabId, sessionId: params.sessionId });
    if (method === "Target.detachedFromTarget") sessions.delete(String(params.sessionId));
    if (method === "Page.downloadWillBegin") downloads.claim(String(params.url), frameId, params.suggestedFilename);
    send({ sessionId: sessionId ?? `tab-${tabId}`, method, params });
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }) => {
    const targetId = targets.get(tabId);
    if (!targets.delete(tabId)) return;
    for (const [id, session] of sessions) if (session.tabId === tabId) sessions.delete(id);
    send({ method: "Target.detachedFromTarget", params: { sessionId: `tab-${tabId}`, targetId } });
    chrome.tabs.ungroup(tabId).catch(() => {});
  });
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) => {
    const opener = targets.get(sourceTabId);
    if (!opener) return;
    openers.set(tabId, sourceTabId);
    // Playwright can hang on a tab that it meets in the middle of its first load, so that load is waited for.
    if (/^https?:/.test(url)) downloads.claim(url, opener);
    else adoptPopUp(tabId);
  });
  chrome.webNavigation.onDOMContentLoaded.addListener(({ tabId, frameId }) => frameId === 0 && adoptPopUp(tabId));

  function adoptPopUp(tabId: number): void {
    const opener = targets.get(openers.get(tabId) ?? -1);
    // Only once, since the user may have taken the tab back.
    if (openers.delete(tabId) && opener) adopt(tabId, opener).catch(() => {});
  }

  return {
    async obey(command) {
      const { id, sessionId } = command;
      try {
        send({ id, sessionId, result: (await perform(command)) ?? {} });
      } catch (error) {
        send({ id, sessionId, error: { message: (error as Error).message } });
      }
    },
    release() {
      for (const tabId of targets.keys())
        void Promise.allSettled([chrome.debugger.detach({ tabId }), chrome.tabs.ungroup(tabId)]);
      targets.clear();
      openers.clear();
      sessions.clear();
      downloads.forget();
    },
  };
}
