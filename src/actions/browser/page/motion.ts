import type { Kit } from "./kit.ts";

/** Notes what the coming events set off, so that a step waits for exactly that and not for a fixed time. */
export function watch(kit: Kit): void {
  kit.unwatch?.();
  const effects = { timers: new Set<number>(), download: false };
  const { setTimeout: start, clearTimeout: cancel } = window;
  const leaving = (event: Event): void => {
    effects.download ||= (event as Event & { downloadRequest: string | null }).downloadRequest !== null;
  };
  const navigation = (window as { navigation?: EventTarget }).navigation;
  navigation?.addEventListener("navigate", leaving);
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
  kit.effects = effects;
  kit.unwatch = () => {
    Object.assign(window, { setTimeout: start, clearTimeout: cancel });
    navigation?.removeEventListener("navigate", leaving);
    kit.unwatch = kit.effects = undefined;
  };
}

/** Waits until the document has been parsed and has stopped changing. Says whether a download is on its way. */
export async function still(kit: Kit): Promise<boolean> {
  const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 16));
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
  const download = kit.effects?.download ?? false;
  kit.unwatch?.();
  return download;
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
