import { lstatSync } from "node:fs";
import { basename, dirname } from "node:path";
import { displayPath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import type { Job } from "./batch-plan.ts";

/** Hundreds of lines must be easy to judge: what is lost or skipped comes first, and each folder is named once. */
export function previewBatch(jobs: Job[], left: string[], scope: Scope): string {
  const folder = (path: string): string => displayPath(dirname(path), scope);
  const heading = ({ from, to }: Job): string =>
    !to
      ? `Delete from ${folder(from)}`
      : dirname(from) === dirname(to)
        ? `Rename in ${folder(from)}`
        : `Move from ${folder(from)} to ${folder(to)}`;
  const line = ({ from, to }: Job): string => {
    const name = basename(from);
    if (!to) return lstatSync(from).isDirectory() ? `  ${name} and everything in it` : `  ${name}`;
    return name === basename(to) ? `  ${name}` : `  ${name} → ${basename(to)}`;
  };
  const section = (some: Job[]): string[][] =>
    Array.from(Map.groupBy(some, heading), ([title, group]) => [`${title} (${group.length}):`, ...group.map(line)]);
  return (
    [...section(jobs.filter(({ to }) => !to)), left, ...section(jobs.filter(({ to }) => to))]
      .filter(({ length }) => length > 0)
      // A line break in a name must not pass for another line of the plan.
      .map((lines) => lines.map((text) => text.replace(/[\r\n]/g, "␊")).join("\n"))
      .join("\n\n")
  );
}
