// Whatever a test forgets, it must not reach the real home folder or the real keys.
import { afterAll, afterEach, setDefaultTimeout } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cleanUp } from "./cleanup.ts";

const home = mkdtempSync(join(tmpdir(), "mori-home-"));
process.env.HOME = home;
process.env.MORI_HOME = join(home, "data");
for (const name of Object.keys(process.env)) if (/_API_KEY$|_BASE_URL$|_TOKEN$/.test(name)) delete process.env[name];

setDefaultTimeout(60_000);
afterEach(cleanUp);
afterAll(() => rmSync(home, { recursive: true, force: true }));
