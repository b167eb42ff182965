// Takes docs/mori.png: a real turn on real files, with a scripted model. Run it with `bun test/window/picture.ts`.
import { join } from "node:path";
import { cleanUp } from "../support/cleanup.ts";
import { ROOT } from "../support/user.ts";
import { button, call, chat, ended, say } from "./page.ts";

const EARLIER = [
  "Rename the scanned invoices by date",
  "Why does the nightly backup fail?",
  "Draft a packing list for Kyoto",
];
const RECEIPTS = { january: [412.5, 186.2], february: [268, 240.75], march: [530.4, 199.15] };
const total = (month) => month[0] + month[1];
const table = [
  "| Month | Travel | Supplies | Total |\n|---|--:|--:|--:|",
  ...Object.entries(RECEIPTS).map(
    ([name, month]) =>
      `| ${name[0].toUpperCase()}${name.slice(1)} | ${[...month, total(month)].map((sum) => `$${sum.toFixed(2)}`).join(" | ")} |`,
  ),
].join("\n");
const sum = Object.values(RECEIPTS)
  .reduce((all, month) => all + total(month), 0)
  .toFixed(2);
const usage = { input: 5200, cacheRead: 4400, output: 180 };

process.env.MORI_SHOTS_SCALE = "1.5";
try {
  const { page, mori } = await chat(
    [
      { ...call("search_files", { path: "receipts", content: "total" }), usage },
      { ...call("write_file", { path: "expenses-q1.md", content: `# Expenses, first quarter\n\n${table}\n` }), usage },
      {
        ...call("edit_file", {
          path: "todo.md",
          old_text: "- [ ] Add up Q1 receipts",
          new_text: `- [x] Add up Q1 receipts ($${sum})`,
        }),
        usage,
      },
      { text: `The quarter comes to **$${sum}**, and the item is ticked off your list.\n\n${table}`, usage },
    ],
    {
      page: { width: 1240, height: 800 },
      prepare(user) {
        user.write("todo.md", "- [ ] Add up Q1 receipts\n");
        for (const [name, [travel, supplies]] of Object.entries(RECEIPTS))
          user.write(`receipts/${name}.txt`, `travel total ${travel}\nsupplies total ${supplies}\n`);
      },
    },
  );
  for (const title of EARLIER) await mori.api("POST", "/sessions", { title });
  await say(page, "Add up my Q1 receipts, save a summary and tick it off");
  await ended(page);
  await button(page, "Undo").waitFor();
  await page.getByRole("table").waitFor();
  await page.screenshot({ path: join(ROOT, "docs/mori.png") });
} finally {
  await cleanUp();
}
