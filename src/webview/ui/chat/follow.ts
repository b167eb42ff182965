import { createSignal, onSettled } from "solid-js";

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
  let lastTop = 0;

  function stick(value: boolean): void {
    stuck = value;
    setFollowing(value);
  }

  function notice(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller();
    if (clientHeight === 0) return;
    const below = scrollHeight - clientHeight - scrollTop;
    // Content that shrinks also lowers `scrollTop`, but leaves nothing below.
    if (scrollTop < lastTop && below >= 1) stick(false);
    else if (below < (scrollTop > lastTop ? 12 : 1)) stick(true);
    lastTop = scrollTop;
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
    // What is unfolded must not slide away from under the pointer.
    element.addEventListener("click", ({ target }) => (target as Element).closest("summary") && stick(false));
    return () => resized.disconnect();
  });
  return { following, follow, release: () => stick(false) };
}
