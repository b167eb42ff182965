// Readies an element that needs no waiting, so that one message can work it. Playwright's own way takes thirty, and
// remains for the rest: what is covered, disabled, moving or in a frame.
import type { Kit } from "./kit.ts";

/** The point to click, if the element is there for the taking. A press that lands on anything else is swallowed. */
export function aim(kit: Kit, ref: number): { x: number; y: number } | undefined {
  const element = kit.elements.get(ref)?.deref();
  const { effects } = kit;
  if (!element || !effects || window !== top || element.matches(":disabled,[aria-disabled=true],option"))
    return undefined;
  if (document.getAnimations().some(({ playState }) => playState === "running")) return undefined;
  const before = element.getBoundingClientRect();
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const box = element.getBoundingClientRect();
  // Clicks are routed to frames by the last picture drawn, which a scroll has just made stale.
  if (box.y !== before.y && window.length > 0) return undefined;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  if (!element.contains((element.getRootNode() as Document).elementFromPoint(x, y))) return undefined;

  let pressed = false;
  const check = (event: Event): void => {
    if (!event.isTrusted) return;
    if (!pressed) effects.missed = !event.composedPath().includes(element);
    pressed = true;
    if (effects.missed) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    if (event.type === "click") listening.abort();
  };
  const listening = new AbortController();
  const signal = AbortSignal.any([listening.signal, effects.signal]);
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    addEventListener(type, check, { capture: true, signal });
  return { x, y };
}

/** Focuses a plain text field and selects what it holds. Says whether typing would now replace that. */
export function selectText(kit: Kit, ref: number): boolean {
  const field = kit.elements.get(ref)?.deref() as HTMLInputElement | undefined;
  if (
    !field?.matches("input:read-write,textarea:read-write") ||
    !/^(text(area)?|search|email|url|tel|password)$/.test(field.type)
  )
    return false;
  field.focus();
  field.select();
  return (field.getRootNode() as Document).activeElement === field;
}
