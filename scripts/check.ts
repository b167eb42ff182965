import { bun, step } from "./step.ts";

step([bun, "run", "--silent", "biome", "check", "--error-on-warnings", "."]);
step([bun, "run", "--silent", "tsc"]);
step([bun, "scripts/imports.ts"]);
