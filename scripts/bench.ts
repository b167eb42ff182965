// Runs every benchmark in bench/, or those that are named: npm run bench -- readers mcp
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { bun, executable, step } from "./step.ts";

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : readdirSync("bench").map((file) => file.replace(/\.ts$/, ""))) {
  console.log(`\n${name}`);
  step([bun, `bench/${name}.ts`], { MORI_BIN: resolve(executable) });
}
