// What schedules cost while idle and when listed, on Linux: MORI_BIN=dist/mori bun bench/schedules.ts
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const IDLE_SECONDS = 60;
/** The runtime goes on compiling and collecting for a while after it starts. */
const SETTLE_SECONDS = 10;
const TOKEN = "bench-token-0123456789";
const mori = resolve(process.env.MORI_BIN ?? "dist/mori");

/** The kernel counts it in steps of 10 ms. */
function cpuMs(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return 10 * (Number(user) + Number(system));
}

async function start(jobs: number) {
  const root = mkdtempSync(join(tmpdir(), "mori-bench-"));
  let calls = 0;
  const provider = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => new Response(`${++calls}`, { status: 400 }),
  });
  const env = {
    PATH: process.env.PATH,
    HOME: root,
    MORI_HOME: root,
    MORI_TOKEN: TOKEN,
    MORI_KEYCHAIN: "off",
    MORI_CUSTOM_BASE_URL: `${provider.url.origin}/v1`,
  };
  writeFileSync(join(root, "settings.json"), JSON.stringify({ model: "custom/scripted" }));
  const lines = Array.from({ length: jobs }, (_, i) => {
    const when = i % 2 ? { cron: `${i % 60} 9 29 2 *` } : { every: `${i + 1} hours` };
    const input = { prompt: `Job ${i}`, timezone: "Europe/Berlin", ...when };
    return `${JSON.stringify({ action: "create_schedule", input })}\n`;
  });
  const made = Bun.spawnSync([mori, "do", "--yes", "-"], { env, cwd: root, stdin: Buffer.from(lines.join("")) });
  if (!made.success) throw new Error(`${made.stderr}${made.stdout.subarray(0, 500)}`);

  const engine = Bun.spawn([mori, "--headless", "--port", "0"], { env });
  const { value } = await engine.stdout.getReader().read();
  const url = /http:\/\/[\d.:]+/.exec(Buffer.from(value ?? []).toString())?.[0];
  const list = () => fetch(`${url}/api/schedules`, { headers: { authorization: `Bearer ${TOKEN}` } });

  return async () => {
    await Bun.sleep(SETTLE_SECONDS * 1000);
    const before = cpuMs(engine.pid);
    await Bun.sleep(IDLE_SECONDS * 1000);
    const idle = cpuMs(engine.pid) - before;
    const listed = (await (await list()).json()).length;
    const began = performance.now();
    await (await list()).json();
    const listing = performance.now() - began;
    engine.kill();
    await engine.exited;
    await provider.stop();
    rmSync(root, { recursive: true });
    return {
      jobs: listed,
      "provider calls": calls,
      "idle CPU ms a minute": (idle * 60) / IDLE_SECONDS,
      "ms to list": Number(listing.toFixed(1)),
      "CPU ms to make all": Math.round(Number(made.resourceUsage.cpuTime.total) / 1000),
    };
  };
}

const engines = [await start(0), await start(100), await start(1000)];
console.table(await Promise.all(engines.map((measure) => measure())));
