import { Failure } from "../../host/failure.ts";

/** What the line that says how to go on may take of the room. */
const FOOTER = 200;

/** The asked-for lines that fit the room, with the way to the rest. Lines count from 1. */
export function page(text: string, room: number, offset = 1, limit = Number.POSITIVE_INFINITY): string {
  const first = Math.max(offset, 1);
  const nextLine = (at: number): number => text.indexOf("\n", at) + 1 || text.length;
  const count = (): number => {
    let lines = 0;
    for (let at = 0; at < text.length; at = nextLine(at)) lines++;
    return lines;
  };

  let start = 0;
  for (let line = 1; line < first && start < text.length; line++) start = nextLine(start);
  if (start === text.length && first > 1)
    throw new Failure(`There is no line ${first}: the file has ${count()} lines.`);

  // One line is always taken; if it is too long for the room, dispatch cuts it and keeps the rest.
  let end = nextLine(start);
  let taken = 1;
  for (; taken < limit && end < text.length && nextLine(end) - start <= room - FOOTER; taken++) end = nextLine(end);
  const lines = text.slice(start, end);
  if (end === text.length) return lines;
  return `${lines}[Lines ${first}-${first + taken - 1} of ${count()}. Continue with offset ${first + taken}.]`;
}
