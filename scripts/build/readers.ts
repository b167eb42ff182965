import type { BunPlugin } from "bun";

export const readerPlugins: BunPlugin[] = [];
export const workers: string[] = [];

export async function copyReaderAssets(): Promise<string[]> {
  return [];
}
