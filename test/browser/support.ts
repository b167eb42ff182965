import { startSite } from "../support/site.ts";
import { newUser, ROOT } from "../support/user.ts";

/** Offline, Chromium resolves no name but this machine's. Full Auto shows that the holds stand at every level. */
export const SETTINGS = { offline: true, level: "auto" };

/** The ref on the last line that holds the words. */
export function refOf(text, words) {
  const line = text.split("\n").findLast((each) => each.includes(words) && each.includes("[ref="));
  if (!line) throw new Error(`No control "${words}" in:\n${text}`);
  return /\[ref=(\w+)\]/.exec(line)[1];
}

/**
 * A conversation that drives a browser on a site of its own. Controls are named by their words, as last seen.
 * Questions are kept in `asked`, and get `answer`, which a test may replace.
 */
export function browse(pages, { user = newUser({ settings: SETTINGS }), site = startSite(pages), session } = {}) {
  let seen = "";
  const named = (text) => text === site.host;
  const scope = user.scope({ named, answer: (question) => web.answer(question), ...(session && { session }) });
  const web = {
    user,
    site,
    scope,
    asked: scope.asked,
    answer: () => ({ approved: false }),
    approve: () => Object.assign(web, { answer: () => ({ approved: true }) }),
    async act(name, { on, ...input } = {}, signal) {
      const result = await user.act(
        `browser_${name}`,
        { ...input, ...(on && { ref: refOf(seen, on) }) },
        scope,
        signal,
      );
      seen += `\n${result.text}`;
      return result;
    },
    open: (path, input) => web.act("open", { url: site.url + path, ...input }),
    click: (on, input) => web.act("click", { on, ...input }),
    type: (on, text, input) => web.act("type", { on, text, ...input }),
    posts: () => site.visits.filter(({ method }) => method !== "GET"),
  };
  return web;
}

/** A script for the model from a generator, which yields `[action, input]` or a list of them, and gets the results. */
export function acting(steps) {
  const running = steps();
  return ({ lastText, tools }) => {
    const { value, done } = running.next(lastText);
    if (done) return value;
    const calls = (Array.isArray(value[0]) ? value : [value]).map(([name, input]) =>
      tools.includes(name) ? { name, input } : { name: "use_tool", input: { name, input } },
    );
    return { calls };
  };
}

/** The model's part once it is in the portal. */
export function* fetchInvoices(page, months = [1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13]) {
  for (const month of months) {
    const result = yield ["browser_click", { ref: refOf(page, `"Invoice ${month}"`), save_as: "invoices/" }];
    const last = result.includes("dialog is open") ? yield ["browser_dialog", { accept: true }] : result;
    if (!last.includes("Saved ")) throw new Error(`Invoice ${month} was not saved: ${last}`);
  }
  return `Missing: ${/(Month \d+) \| none/.exec(page)[1]}.`;
}

/** The executable has the extension inside; the source writes out dist/extension. */
export function buildExtension() {
  if (!process.env.MORI_BIN) Bun.spawnSync([process.execPath, "scripts/build/browser.ts"], { cwd: ROOT });
}
