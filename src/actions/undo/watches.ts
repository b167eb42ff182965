// Which names an action may change, worked out from its effects, and which steps it turned out to take.
import { basename, dirname, join } from "node:path";
import { UNFINISHED_WRITE } from "../../host/atomic.ts";
import { changedPaths, type Effect } from "../effect.ts";
import { entryAt, isRespelling, paced, walk } from "../files/tree.ts";
import { entryPath, isWithin, realPath } from "../paths.ts";
import { isSame, type State, type Step, stateOf } from "./state.ts";

/** A name and, when `deep`, all beneath it. */
interface Place {
  path: string;
  deep: boolean;
  before: [path: string, state: State][];
}

/** A move is followed by its inode, so that no byte is read. */
interface Move {
  path: string;
  target: string;
  device: number;
  inode: number;
  state?: State;
}

export type Watch = Place | Move;

export function isMove(watch: Watch): watch is Move {
  return "target" in watch;
}

/** The watches that the effects need beyond those `already` held, with the places still to be filled in. */
export function watchesFor(effects: Effect[], already: Watch[]): Watch[] {
  const watches: Watch[] = [];
  const seen = new Set(already.flatMap((watch) => (isMove(watch) ? [] : `${watch.deep} ${watch.path}`)));
  function watch(path: string, deep: boolean): void {
    if (seen.has(`${deep} ${path}`)) return;
    seen.add(`${deep} ${path}`);
    if (dirname(path) !== path && !entryAt(dirname(path))) watch(dirname(path), false);
    watches.push({ path, deep, before: [] });
  }

  const tangled = tangledMoves(effects);
  for (const effect of effects) {
    if (effect.kind === "mkdir") watch(realPath(effect.path), false);
    else if (effect.kind === "delete") watch(entryPath(effect.path), true);
    else if (effect.kind === "write") {
      // Most programs write through a link, and some replace it.
      watch(realPath(effect.path), true);
      watch(entryPath(effect.path), true);
    } else if (effect.kind === "move") {
      const [path, target] = [entryPath(effect.from), entryPath(effect.to)];
      const stats = entryAt(path);
      if (!isRespelling(path, target)) watch(target, true);
      if (!stats || tangled.has(effect)) watch(path, true);
      else watches.push({ path, target, device: stats.dev, inode: stats.ino, state: stateOf(path, stats) });
    }
  }
  return watches;
}

/** A command that moves a file and also changes either end may do so in any order, or half, so both ends are copied. */
function tangledMoves(effects: Effect[]): Set<Effect> {
  if (!effects.some(({ kind }) => kind === "exec")) return new Set();
  const meet = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);
  const disturbs = (other: Effect, { from, to }: Extract<Effect, { kind: "move" }>): boolean =>
    other.kind !== "mkdir" && changedPaths(other).some((path) => meet(path, from) || meet(path, to));
  return new Set(
    effects.filter((move) => move.kind === "move" && effects.some((other) => other !== move && disturbs(other, move))),
  );
}

/** What is at each place now, with each name given to the first place that has it. */
export async function survey(
  watches: Watch[],
  skipped: Set<string>,
  signal?: AbortSignal,
): Promise<Map<Place, Map<string, State>>> {
  const found = new Map<Place, Map<string, State>>();
  const listed = new Set<string>();
  for (const place of watches) {
    if (isMove(place)) continue;
    const states = new Map<string, State>();
    const skip = (path: string): boolean => skipped.has(path) || UNFINISHED_WRITE.test(basename(path));
    for await (const [path, stats] of paced(walk(place.path, { skip }), signal)) {
      const state = !listed.has(path) && stateOf(path, stats);
      if (state) states.set(path, state);
      listed.add(path);
      if (!place.deep) break;
    }
    found.set(place, states);
  }
  return found;
}

/** The steps that lead from what the watches saw to what is there now. `identify` gives a file its hash. */
export async function stepsTaken(
  watches: Watch[],
  identify: (path: string, state: State, named: boolean) => Promise<void>,
): Promise<Step[]> {
  const moves = watches.filter(isMove);
  const landed = new Map(moves.map((move) => [move, landing(move)]));
  const now = await survey(watches, new Set(moves.flatMap((move) => [move.path, landed.get(move) ?? move.path])));
  const steps: Step[] = [];
  for (const watch of watches) {
    if (isMove(watch)) {
      const target = landed.get(watch);
      if (target) steps.push({ path: watch.path, target, before: watch.state, after: stateOf(target) });
      continue;
    }
    const [was, is] = [new Map(watch.before), now.get(watch) ?? new Map<string, State>()];
    for (const [path, before] of watch.before.toReversed())
      if (is.get(path)?.kind !== before.kind) steps.push({ path, before });
    for await (const [path, after] of paced(is)) {
      await identify(path, after, path === watch.path);
      const before = was.get(path)?.kind === after.kind ? was.get(path) : undefined;
      // A file that was only written again is a step too, since a move of it is checked by its time.
      const touched = before?.kind === "file" && after.kind === "file" && before.mtime !== after.mtime;
      if (touched || !isSame(before, after)) steps.push({ path, before, after });
    }
  }
  return steps;
}

/** Where the entry went, if it did. A command may have found a folder at the target, and moved it into that. */
function landing({ path, target, device, inode, state }: Move): string | undefined {
  const isIt = (place: string): boolean => entryAt(place)?.ino === inode && entryAt(place)?.dev === device;
  if (isIt(path) && !isRespelling(path, target)) return undefined;
  const inside = join(target, basename(path));
  const copied = (place: string): boolean => entryAt(place)?.dev !== device && stateOf(place)?.kind === state?.kind;
  return [target, inside].find(isIt) ?? [target, inside].find(copied);
}
