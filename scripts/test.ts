import { resolve } from "node:path";
import { bun, executable, step } from "./step.ts";
import { installSystemPackages } from "./system-packages.ts";

installSystemPackages();
step([bun, "scripts/check.ts"]);
step([bun, "build.ts"]);
step([bun, "test", "--timeout", "60000", ...process.argv.slice(2)], { MORI_BIN: resolve(executable) });
