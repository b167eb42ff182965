// Bun gives a child sockets for its output, and Linux cannot open a socket as /dev/stdout or /dev/stderr.
// So there a command writes to a real pipe, which is made once and used again when its last writer has gone.
import { closeSync, constants, openSync, readSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { output } from "../../host/trees.ts";

const SLOWEST_MS = 100;
/** As much as a pipe can be made to hold. */
const READS_AT_ONCE = 16;

export interface Pipe {
  /** For the child. */
  writer: number;
  /** Call once the child has the writer. Gives a function that reads what is waiting and says whether that was all. */
  listen(onData: (bytes: Buffer) => void): () => boolean;
}

function createPool(): { idle: number[]; buffer: Buffer; close(): void } {
  const idle: number[] = [];
  return { idle, buffer: Buffer.allocUnsafe(65_536), close: () => idle.splice(0).forEach((fd) => void closeSync(fd)) };
}

export async function openPipe(host: Host): Promise<Pipe | undefined> {
  if (process.platform !== "linux") return undefined;
  const { idle, buffer } = host.use(createPool);
  const reader = idle.pop() ?? (await createFifo(host));
  if (reader === undefined) return undefined;
  const writer = openSync(`/proc/self/fd/${reader}`, constants.O_WRONLY);
  return {
    writer,
    listen(onData) {
      closeSync(writer);
      let ended = false;
      let pause = 1;
      const drain = (): boolean => {
        for (let reads = 0; !ended && reads < READS_AT_ONCE; reads++) {
          const size = readWaiting(reader, buffer);
          if (size === undefined) break;
          ended = size === 0;
          if (ended) idle.push(reader);
          else onData(Buffer.from(buffer.subarray(0, size)));
          pause = 0;
        }
        return ended;
      };
      // Neither runtime can wait on such a descriptor, so it is polled: at once while it flows, seldom while it is quiet.
      const poll = (): void => {
        pause = Math.min(SLOWEST_MS, pause * 1.5 + 0.05);
        if (drain()) return;
        if (pause < 1) setImmediate(poll);
        else setTimeout(poll, pause).unref();
      };
      setTimeout(poll, 10).unref();
      return drain;
    },
  };
}

function readWaiting(reader: number, buffer: Buffer): number | undefined {
  try {
    return readSync(reader, buffer, 0, buffer.length, null);
  } catch (error) {
    return errorCode(error) === "EAGAIN" ? undefined : 0;
  }
}

async function createFifo({ home }: Host): Promise<number | undefined> {
  const path = join(home, `pipe-${crypto.randomUUID()}`);
  await output("mkfifo", [path]);
  try {
    const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    unlinkSync(path);
    return reader;
  } catch {
    return undefined;
  }
}
