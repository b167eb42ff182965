import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { acting } from "../browser/support.ts";
import { userWith } from "../support/provider.ts";
import { discover, runJob } from "./support.ts";

const BUN = JSON.stringify(process.execPath);
const BROKEN = "\ufeff// Café prices\r\nglobalThis.total = (items) => items.reduse((sum, n) => sum + n, 0);\r\n";
const PROJECT = {
  "AGENTS.md": "Run check.js after every change.\n",
  "cart.js": BROKEN,
  "index.html": '<title>Shop</title><h1>Shop</h1><script src="cart.js"></script><script src="main.js"></script>',
  "main.js": 'document.querySelector("h1").textContent = "Sum " + total([2, 3]);\n',
  "node_modules/old/index.js": "reduse",
  "check.js": 'require("./cart.js");\nconsole.log(total([2, 3]) === 5 ? "1 passed" : process.exit(1));\n',
  "serve.js": `const { url } = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch(request) {
    const name = new URL(request.url).pathname.slice(1) || "index.html";
    return name.endsWith(".ico") ? new Response() : new Response(Bun.file(name));
  } });
  console.log("Serving " + url);`,
};

test("a web project is mended from its console error, and undo spares what the user changed", async () => {
  const seen = {};
  const user = userWith(
    acting(function* () {
      let log = yield ["run_command", { command: `${BUN} serve.js`, background: true }];
      while (!log.includes("Serving")) log = yield ["background_commands", { id: 1 }];
      [, seen.url] = /Serving (\S+)/.exec(log);
      yield* discover("browser_open", "open localhost in browser");
      yield ["browser_open", { url: seen.url }];
      yield* discover("browser_console", "console errors");
      seen.errors = yield ["browser_console", {}];
      seen.found = yield ["search_files", { content: "reduse" }];
      yield ["read_file", { path: "cart.js" }];
      // Given together, the check must still run after the edits.
      seen.check = yield [
        ["edit_file", { path: "cart.js", old_text: "reduse", new_text: "reduce" }],
        ["edit_file", { path: "main.js", old_text: "Sum", new_text: "Total" }],
        ["run_command", { command: `${BUN} check.js` }],
      ];
      seen.page = yield ["browser_open", { url: seen.url }];
      seen.after = yield ["browser_console", {}];
      return "I fixed the typo in cart.js, and the tests pass.";
    }),
    { settings: { offline: true } },
  );
  for (const [name, content] of Object.entries(PROJECT)) user.write(name, content);
  const { code, ending } = await runJob(user, "The shop page shows no total. Start the dev server and fix it.");

  expect(user.provider.requests[0].raw).toContain("Run check.js after every change.");
  expect(seen.errors).toContain("reduse is not a function");
  expect(seen.found).toContain("cart.js");
  expect(seen.found).not.toContain("node_modules");
  expect(seen.check).toContain("1 passed");
  expect(seen.page).toContain("Total 5");
  expect(seen.after).not.toContain("reduse");
  expect(readFileSync(user.path("cart.js"))).toEqual(Buffer.from(BROKEN.replace("reduse", "reduce")));
  expect([code, ending.corrections]).toEqual([0, []]);
  expect(ending.findings.map(({ state }) => state)).toEqual(["confirmed", "confirmed", "confirmed"]);
  expect(ending.findings.some(({ subject }) => subject.includes(new URL(seen.url).port))).toBe(true);
  await expect(fetch(seen.url)).rejects.toThrow();

  const mine = `${user.read("main.js")}// My own line\n`;
  user.write("main.js", mine);
  const undone = await user.mori("undo");
  expect(undone.stdout + undone.stderr).toContain("main.js");
  expect(readFileSync(user.path("cart.js"))).toEqual(Buffer.from(BROKEN));
  expect(user.read("main.js")).toBe(mine);
}, 180_000);
