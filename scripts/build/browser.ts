import type { BunPlugin } from "bun";

export const browserPlugins: BunPlugin[] = [];

export async function buildExtension(): Promise<string[]> {
  return [];
}
