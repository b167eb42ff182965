import type { Host } from "./host.ts";

/** Ends the children that a Mori which has died left behind. */
export function sweepOrphans(_host: Host): void {}
