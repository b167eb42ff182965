import { bun, executable, step } from "./step.ts";

step([bun, "build.ts"]);
step([executable, ...process.argv.slice(2)]);
