import type { Effects, Kit } from "./kit.ts";

/** Notes what the coming events set off, so that a step waits for exactly that and not for a fixed time. */
export function watch(kit: Kit): void {
  kit.effects?.end();
  const watching = new AbortController();
  const { signal } = watching;
  const { setTimeout: start, clearTimeout: cancel } = window;
  const effects: Effects = {
    timers: new Set(),
    signal,
    end() {
      Object.assign(window, { setTimeout: start, clearTimeout: cancel });
      watching.abort();
      kit.effects = undefined;
    },
  };
  kit.effects = effects;
  const note = (event: Event): void => {
    const { downloadRequest } = event as Event & { downloadRequest?: string | null };
    // The other events tell of a navigation that stayed in this document after all.
    if (effects.leadsTo !== "download")
      effects.leadsTo = event.type !== "navigate" ? undefined : downloadRequest === null ? "page" : "download";
  };
  for (const type of ["navigate", "currententrychange", "navigateerror"])
    (window as { navigation?: EventTarget }).navigation?.addEventListener(type, note, { signal });
  Object.assign(window, {
    setTimeout(work: TimerHandler, ms = 0, ...rest: unknown[]): number {
      const timer = Number(start(work, ms, ...rest));
      if (window.event && ms <= 1000) {
        effects.timers.add(timer);
        start(() => effects.timers.delete(timer), ms);
      }
      return timer;
    },
    clearTimeout(timer: number): void {
      effects.timers.delete(timer);
      cancel(timer);
    },
  });
}

/** Waits until the document has been parsed and has stopped changing. */
export async function still(kit: Kit): Promise<Pick<Effects, "leadsTo" | "missed">> {
  const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 10));
  let changed = true;
  const observer = new MutationObserver(() => {
    changed = true;
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  const began = performance.now();
  const within = (ms: number): boolean => performance.now() - began < ms;
  // A page with a clock or a ticker never rests, so changes hold a step only briefly.
  while (
    (changed && within(300)) ||
    (kit.effects?.timers.size && within(1100)) ||
    (document.readyState === "loading" && within(5000))
  ) {
    changed = false;
    await pause();
  }
  observer.disconnect();
  const { leadsTo, missed } = kit.effects ?? {};
  kit.effects?.end();
  return { leadsTo, missed };
}

/** Scrolls the box that holds an element, or else the page's main one. Says whether it moved. */
export async function scroll(
  kit: Kit,
  { ref, to }: { ref?: number; to: "up" | "down" | "top" | "bottom" },
): Promise<boolean> {
  const scrolls = (box: Element): boolean =>
    box.scrollHeight > box.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(box).overflowY);
  const page = document.scrollingElement ?? document.documentElement;
  const inner =
    page.scrollHeight > page.clientHeight + 1 ? null : document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  let box = (ref ? kit.elements.get(ref)?.deref() : inner) ?? null;
  while (box && !scrolls(box)) box = box.parentElement;
  if (!box || box === document.body) box = page;
  const before = box.scrollTop;
  const distance =
    (to === "top" || to === "bottom" ? box.scrollHeight : box.clientHeight * 0.9) *
    (to === "up" || to === "top" ? -1 : 1);
  box.scrollBy({ top: distance, behavior: "instant" });
  // Scroll handlers and lazy lists act with the next frame.
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  return box.scrollTop !== before;
}
