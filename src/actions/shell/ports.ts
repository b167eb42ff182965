import { readFileSync, readlinkSync } from "node:fs";
import { output } from "../../host/trees.ts";
import { attempt } from "./findings.ts";
import { entries } from "./parse/globs.ts";

const LISTENING = "0A";
/** Loopback and the wildcard, as /proc writes them. */
const REACHABLE = /^(0+|0100007F|0{24}01000000|0{16}FFFF00000100007F):/;
const ANNOUNCED =
  /\b(?:listening|serving|running|ready|started|local)\b.{0,60}?(?:(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):|\bport )(\d{2,5})\b/gi;

/** The ports on which these processes can be reached from this machine. */
export async function listeningPorts(pids: number[]): Promise<number[]> {
  if (pids.length === 0) return [];
  if (process.platform !== "linux") {
    const listed = await output("/usr/sbin/lsof", ["-a", "-p", pids.join(), "-iTCP", "-sTCP:LISTEN", "-nP", "-Fn"]);
    return [...listed.matchAll(/^n(?:\*|127\.0\.0\.1|\[::1\]):(\d+)$/gm)].map(([, port]) => Number(port));
  }
  const open = new Set(
    pids.flatMap((pid) => entries(`/proc/${pid}/fd`).map((fd) => attempt(readlinkSync, `/proc/${pid}/fd/${fd}`))),
  );
  return ["/proc/net/tcp", "/proc/net/tcp6"]
    .flatMap((table) => attempt((path) => readFileSync(path, "latin1"), table).split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter((cells) => cells[3] === LISTENING && REACHABLE.test(cells[1] ?? "") && open.has(`socket:[${cells[9]}]`))
    .map((cells) => Number.parseInt(cells[1]?.split(":")[1] ?? "", 16));
}

/** The ports that a server says it has opened. */
export function announcedPorts(text: string): number[] {
  return [...text.matchAll(ANNOUNCED)].map(([, port]) => Number(port)).filter((port) => port < 65_536);
}

export async function accepts(port: number, signal: AbortSignal): Promise<boolean> {
  const { connect } = await import("node:net");
  const reach = (host: string): Promise<boolean> =>
    new Promise((resolve) => {
      const socket = connect({ host, port, signal }, () => {
        socket.destroy();
        resolve(true);
      });
      socket.on("error", () => resolve(false));
    });
  return (await reach("127.0.0.1")) || reach("::1");
}
