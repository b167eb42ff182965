// The page in Chromium against a served Mori: opening, streaming, six panes and search. An argument picks one.
import { saveEntry } from "../src/agent/entries.ts";
import { createSession } from "../src/agent/sessions.ts";
import { cleanUp } from "../test/support/cleanup.ts";
import { button, chat, ended, say } from "../test/window/page.ts";

const only = process.argv[2];
const rows = [];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

let seed = 7;
function words(count) {
  const word = () => {
    seed = (seed * 48271) % 2147483647;
    return `${"bdfgklmnprstv"[seed % 13]}a${Math.floor(20_000 ** (seed / 2147483647))
      .toString(26)
      .replace(/\d/g, (digit) => "aeiouaeiou"[digit])}`;
  };
  return Array.from({ length: count }, word).join(" ");
}

const code = () =>
  `function ${words(1)}(items) {\n  return items.map((item) => item + "${words(3)}"); // ${words(4)}\n}\n`;
const item = () => `- **${words(1)}** ${words(9)}\n`;
const row = () => `| ${words(2)} | \`${words(1)}\` | ${words(5)} |\n`;
const HEAD = "| A | B | C |\n|---|---|---|\n";
const SHAPES = {
  mixed: [
    "",
    () =>
      `## ${words(3)}\n\n${words(60)} [${words(2)}](https://example.com).\n\n${item()}${item()}\n\`\`\`js\n${code()}\`\`\`\n\n${HEAD}${row()}${row()}\n`,
  ],
  "one paragraph": ["", () => `${words(12)} *${words(1)}*. `],
  "one code block": ["```js\n", code],
  "one list": ["", item],
  "one table": [HEAD, row],
};

function markdown(shape, size) {
  let [text, more] = SHAPES[shape];
  while (text.length < size) text += more();
  return `${text}${shape === "one code block" ? "```" : ""}\n\nTHE-END`;
}

async function* stream(text, chunk = 200) {
  for (let at = 0; at < text.length; at += chunk) {
    yield text.slice(at, at + chunk);
    await Bun.sleep(10);
  }
}

function fill(user, title, messages) {
  const { host } = user.engine();
  const { id } = createSession(host, { title });
  host.db.transaction(() => {
    for (let i = 0; i < messages / 2; i++) {
      const text = i % 5 === 0 ? SHAPES.mixed[1]() : words(40);
      saveEntry(host, id, `${id}${i}`, { kind: "user", text: words(14) });
      saveEntry(host, id, `${id}${i}`, { kind: "assistant", model: "m", parts: [{ type: "text", text }] });
    }
  });
}

/** The page's longest task during the work, by the clock and in CPU time, which a busy machine does not stretch. */
async function longestTask(page, work) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "__metadata"] });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const main = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) => tid));
  const tasks = traceEvents.filter(({ name, tid }) => name === "RunTask" && main.has(tid));
  if (tasks.length === 0) throw new Error("The trace holds no tasks.");
  const most = (key) => Math.round(tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000);
  return { ms: most("dur"), "CPU ms": most("tdur") };
}

/** Looks seldom and cheaply, since it runs in the page that is being measured. */
function drawn(page, count = 1) {
  const ends = (count) =>
    [...document.querySelectorAll(".markdown > p:last-child")].filter((p) => p.textContent === "THE-END").length ===
    count;
  return page.waitForFunction(ends, count, { polling: 250, timeout: 300_000 });
}

const BENCHES = {
  async open() {
    const sizes = [500, 5000];
    const { page } = await chat([], { prepare: (user) => sizes.map((size) => fill(user, `${size} messages`, size)) });
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable");
    const threadMs = async () =>
      1000 * (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
    for (const size of sizes) {
      const [times, spent] = [[], []];
      for (let run = 0; run < 5; run++) {
        await button(page, "New conversation").click();
        await page.reload();
        await button(page, `${size} messages`).waitFor();
        const before = await threadMs();
        times.push(
          await button(page, `${size} messages`).evaluate(async (link) => {
            const began = performance.now();
            link.click();
            while (!document.querySelector(".bubble")) await new Promise(requestAnimationFrame);
            await new Promise((resolve) => setTimeout(resolve));
            return performance.now() - began;
          }),
        );
        spent.push((await threadMs()) - before);
      }
      rows.push({
        what: `open ${size} messages, click to paint`,
        ms: Math.round(median(times)),
        "CPU ms": Math.round(median(spent)),
        target: 300,
      });
    }
  },

  async stream() {
    const cases = [
      ["mixed", 10_000],
      ...Object.keys(SHAPES).map((shape) => [shape, 100_000]),
      ["mixed", 100_000, "at once"],
    ];
    const { page } = await chat(
      cases.map(([shape, size, once]) => ({ text: stream(markdown(shape, size), once && 2 * size) })),
    );
    for (const [shape, size, once = "streamed"] of cases) {
      await button(page, "New conversation").click();
      await page.getByLabel("Message").fill("Go");
      const longest = await longestTask(page, async () => {
        await page.keyboard.press("Enter");
        await drawn(page);
      });
      await ended(page);
      rows.push({ what: `${size / 1000} KB ${once}, ${shape}: longest task`, ...longest, target: 50 });
    }
  },

  async panes() {
    const { promise: allSent, resolve } = Promise.withResolvers();
    const { page } = await chat(() => allSent.then(() => ({ text: stream(markdown("mixed", 20_000), 40) })), {
      page: { width: 1600, height: 1000 },
    });
    for (let pane = 0; pane < 6; pane++) {
      if (pane > 0) await page.keyboard.press("Control+\\");
      await say(page.locator(".pane").nth(pane), "Go");
    }
    await page.evaluate(() => {
      window.delays = [];
      addEventListener("keydown", ({ timeStamp }) =>
        requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp))),
      );
    });
    const longest = await longestTask(page, async () => {
      resolve();
      await page.keyboard.type("typing while all six of them stream", { delay: 100 });
      await drawn(page, 6);
    });
    rows.push({ what: "six panes of 20 KB: longest task", ...longest, target: 50 });
    rows.push({
      what: "six panes: key to paint",
      ms: Math.round(median(await page.evaluate(() => delays))),
      target: 100,
    });
  },

  async search() {
    for (const size of [10_000, 100_000]) {
      const { mori } = await chat([], {
        prepare: (user) => Array.from({ length: size / 500 }, () => fill(user, words(3), 500)),
      });
      const times = [];
      for (const query of ["b", "ba", words(1), words(2), words(3), "function items", "items b", "absent"]) {
        const runs = [];
        for (let run = 0; run < 5; run++) {
          const began = performance.now();
          await mori.api("GET", `/search?q=${query}`);
          runs.push(performance.now() - began);
        }
        times.push(median(runs));
      }
      rows.push({
        what: `search ${size} messages, slowest of 8 queries`,
        ms: Math.round(Math.max(...times)),
        target: 50,
      });
      await cleanUp();
    }
  },
};

for (const [name, bench] of Object.entries(BENCHES)) if (!only || only === name) await bench().finally(cleanUp);
console.table(rows, ["what", "ms", "CPU ms", "target"]);
