import { createSignal, onSettled } from "solid-js";

const GESTURE_MS = 1000;

export interface Follower {
  following(): boolean;
  /** Goes to the end, and stays there as more arrives. */
  follow(): void;
  release(): void;
}

/** Keeps a scroller at its end while its content grows. Any move upward ends that, however small. */
export function followEnd(scroller: () => HTMLElement): Follower {
  const [following, setFollowing] = createSignal(true);
  let stuck = true;
  let [lastTop, lastRange, touchedAt] = [0, 0, -Infinity];

  function stick(value: boolean): void {
    stuck = value;
    setFollowing(value);
  }

  function notice(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller();
    if (clientHeight === 0) return;
    const range = scrollHeight - clientHeight;
    const below = range - scrollTop;
    // Content that shrinks also lowers `scrollTop`, and may have grown again by now.
    const moved = range === lastRange || performance.now() - touchedAt < GESTURE_MS;
    if (moved && scrollTop < lastTop && below >= 1) stick(false);
    else if (below < (scrollTop > lastTop ? 12 : 1)) stick(true);
    [lastTop, lastRange] = [scrollTop, range];
  }

  function follow(): void {
    stick(true);
    scroller().scrollTop = scroller().scrollHeight;
    lastTop = scroller().scrollTop;
  }

  onSettled(() => {
    const element = scroller();
    const resized = new ResizeObserver(() => {
      // A scroll that has happened may not have been announced yet.
      notice();
      if (stuck) follow();
    });
    for (const watched of [element, ...element.children]) resized.observe(watched);
    element.addEventListener("scroll", notice, { passive: true });
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown"])
      element.addEventListener(type, () => (touchedAt = performance.now()), { passive: true });
    // What is unfolded must not slide away from under the pointer.
    element.addEventListener("click", ({ target }) => (target as Element).closest("summary") && stick(false));
    return () => resized.disconnect();
  });
  return { following, follow, release: () => stick(false) };
}
