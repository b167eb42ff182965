import { Failure } from "../../../host/failure.ts";

/** The numbers that "2-5,9" or "12-" picks, or all of them. A range may run past the end. */
export function pickPages(pages: string | undefined, count: number, name: string): number[] {
  const picked = new Set<number>();
  for (const piece of (pages || "1-").split(",")) {
    const [, from, dash, to] = /^\s*(\d+)\s*(?:([-–])\s*(\d*)\s*)?$/.exec(piece) ?? [];
    const [first, last] = [Number(from), dash ? Number(to || Number.POSITIVE_INFINITY) : Number(from)];
    if (!(first >= 1 && last >= first)) throw new Failure(`"${pages}" names no pages. Write them as in "2-5,9".`);
    if (pages && first > count) throw new Failure(`${name} has no page ${first}: its last is ${count}.`);
    for (let page = first; page <= Math.min(last, count); page++) picked.add(page);
  }
  return [...picked];
}
