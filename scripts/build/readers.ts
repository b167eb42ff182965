import type { BunPlugin } from "bun";

export const readerPlugins: BunPlugin[] = [];
export const workers: string[] = ["src/actions/documents/worker/thread.ts"];

export async function copyReaderAssets(): Promise<string[]> {
  return [];
}
