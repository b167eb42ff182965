// Drawing that can wait takes turns, so that a frame costs the same however many panes are streaming.

const STEPS_A_FRAME = 2;

/** Each says whether it has more to do. */
const waiting = new Set<() => boolean>();
let scheduled = false;

/** Runs a step again and again until it says no. Returns what gives it up. */
export function paced(step: () => boolean): () => void {
  waiting.add(step);
  schedule();
  return () => waiting.delete(step);
}

function schedule(): void {
  if (scheduled || waiting.size === 0) return;
  scheduled = true;
  requestAnimationFrame(() => {
    // In tasks of their own, apart from the frame's layout and paint.
    for (let step = Math.min(STEPS_A_FRAME, waiting.size); step > 0; step--) setTimeout(takeStep);
    scheduled = false;
    schedule();
  });
}

function takeStep(): void {
  const [step] = waiting;
  if (!step) return;
  waiting.delete(step);
  if (step()) waiting.add(step);
}
