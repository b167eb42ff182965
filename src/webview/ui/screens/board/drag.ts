// Dragging follows the pointer by itself: the system's own drag leaves its picture on the screen in WebKitGTK.
import type { Lane } from "../../../../actions/board/cards.ts";

/** A place on the board: above a card, or with null at the end of the lane. */
export interface Place {
  lane: Lane;
  before: number | null;
}

/** Less than this many pixels is a click. */
const SLACK = 5;

/** Starts from a press on a card. A finger scrolls instead, and moves cards by their menu. */
export function drag(
  press: PointerEvent & { currentTarget: HTMLElement },
  hover: (place?: Place) => void,
  drop: (place: Place) => void,
): void {
  const card = press.currentTarget;
  if (press.button !== 0 || press.pointerType === "touch" || (press.target as Element).closest(".menu")) return;
  const origin = card.getBoundingClientRect();
  const listening = new AbortController();
  const { signal } = listening;
  let place: Place | undefined;

  function follow({ clientX, clientY }: PointerEvent): void {
    const [across, down] = [clientX - press.clientX, clientY - press.clientY];
    if (!card.style.translate && Math.hypot(across, down) < SLACK) return;
    card.classList.add("dragged");
    // Measured anew, since the board may have scrolled.
    card.style.translate = "";
    const { left, top } = card.getBoundingClientRect();
    card.style.translate = `${origin.left + across - left}px ${origin.top + down - top}px`;
    place = placeAt(clientX, clientY);
    hover(place);
  }

  function end(dropped: boolean): void {
    listening.abort();
    card.classList.remove("dragged");
    card.style.translate = "";
    hover();
    if (dropped && place) drop(place);
  }

  document.addEventListener("pointermove", follow, { signal });
  document.addEventListener("pointerup", () => end(true), { signal });
  document.addEventListener("pointercancel", () => end(false), { signal });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && end(false), { signal });
}

function placeAt(x: number, y: number): Place | undefined {
  const lane = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-lane]");
  if (!lane) return undefined;
  const below = [...lane.querySelectorAll<HTMLElement>("[data-card]:not(.dragged)")].find((card) => {
    const { top, height } = card.getBoundingClientRect();
    return y < top + height / 2;
  });
  return { lane: lane.dataset.lane as Lane, before: below ? Number(below.dataset.card) : null };
}
