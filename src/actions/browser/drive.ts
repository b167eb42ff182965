// Runs one step, and tells what the page has come to.
import { createReadStream } from "node:fs";
import { dirname } from "node:path";
import type { Download } from "playwright-core";
import { explain, Failure } from "../../host/failure.ts";
import type { Outcome, RunContext } from "../action.ts";
import type { Scope } from "../scope.ts";
import { readDestination } from "../web/destination.ts";
import { type Saved, saveInto, write } from "../web/download.ts";
import { createBrowser } from "./browser.ts";
import { createLastLines } from "./names.ts";
import { describeChange, type Snapshot } from "./snapshot.ts";
import { Step } from "./step.ts";
import type { Tabs } from "./tabs.ts";
import { admit } from "./traffic.ts";

/** After this many changes the whole page is sent again, so that the reader need not add up a long chain. */
const MOST_CHANGES = 12;
const DOWNLOAD_MS = 120_000;
/** A page may build its file in a script, with nothing to show that one is coming but the caller's word. */
const NAMED_DOWNLOAD_MS = 5000;
const ERRORS_TOLD = 2;

export interface Done extends Partial<Pick<Outcome, "text" | "images" | "failed">> {
  /** `text` is the whole answer, and the page is as it was. */
  only?: boolean;
  /** Sends the whole page, with link addresses or without. */
  whole?: { urls?: boolean };
  /** Where a download goes, when not to Downloads. */
  saveAs?: string;
}

export async function drive(scope: Scope, context: RunContext, work: (step: Step) => Promise<Done>): Promise<Outcome> {
  const tabs = scope.host.use(createBrowser).tabsOf(scope.session);
  return tabs.inTurn(async () => {
    const step = new Step(tabs, scope, context);
    if (tabs.dialog && tabs.step) step.continue(tabs.step);
    tabs.step = step;
    try {
      for (const resume of tabs.waiting) resume(step);
      tabs.waiting.clear();
      await vetPopUp(step);
      const { only, whole, saveAs = step.saveAs, text, ...rest } = await work(step);
      step.saveAs = saveAs;
      const outside = (): string => URL.parse(tabs.page?.url() ?? "")?.host || "the browser";
      if (only) return { ...rest, text: text ?? "", outside: outside() };

      if (saveAs !== undefined) step.expect(NAMED_DOWNLOAD_MS);
      if (!whole) await step.settle();
      await vetPopUp(step);
      const wanted = (saveAs !== undefined && !step.continues) || tabs.downloads.length > 0;
      const saved = await saveDownloads(step, saveAs);
      const state = await describe(step, whole);
      const missing = wanted && saved.length === 0;
      const lines = [
        text,
        missing && !tabs.dialog && "Nothing was saved.",
        ...saved.map(({ text }) => text),
        ...news(tabs),
        state.text,
      ];
      return {
        ...rest,
        failed: rest.failed || (missing && !tabs.dialog && !step.approved),
        text: lines.filter(Boolean).join("\n"),
        fleeting: state.fleeting,
        outside: outside(),
        checks: saved.flatMap(({ checks }) => checks),
        receipts: step.receipt && !tabs.dialog ? [step.receipt] : [],
      };
    } catch (error) {
      if (error instanceof Failure || context.signal.aborted) throw error;
      const caution = step.approved ? " It may have gone through: look before you try again." : "";
      throw new Failure(
        `${explain(error)
          .split("\n")[0]
          ?.replace(/^\w+\.\w+: (Error: )?/, "")}${caution}`,
      );
    } finally {
      step.finish();
    }
  });
}

/** In the user's Chrome a pop-up loads before Mori is attached to it, so it can only be judged where it has landed. */
async function vetPopUp(step: Step): Promise<void> {
  const { page, connection } = step.tabs;
  const url = URL.parse(page?.url() ?? "");
  if (page && url && !connection?.link.own && (await page.opener())) {
    if (!(await admit({ url, method: "HEAD", type: "Document", top: true }, step.scope.host, step.tabs)))
      await page.close();
  }
  // Throws what the gate has refused so far.
  await step.until(() => true, 0);
}

async function describe(step: Step, whole: Done["whole"]): Promise<Pick<Outcome, "text" | "fleeting">> {
  const { tabs, scope } = step;
  const { dialog, shown } = tabs;
  if (dialog)
    return {
      text: `A ${dialog.type()} dialog is open: ${JSON.stringify(dialog.message())}. Answer it with browser_dialog.`,
    };
  if (!tabs.page) return { text: "No page is open." };
  const snapshot = await step.look(whole?.urls);
  scope.host.use(createLastLines).set(scope.session, snapshot.lines);
  // A new turn or a subtask has another scope, and may never have seen the page that a change would refer to.
  const known =
    !whole && shown?.scope.deref() === scope && shown.snapshot.id === snapshot.id && shown.changes < MOST_CHANGES;
  const change = known ? describeChange(shown.snapshot.lines, snapshot.lines) : undefined;
  if (!known || change === undefined) {
    tabs.shown = { scope: new WeakRef(scope), snapshot, changes: 0 };
    return { text: [heading(snapshot, tabs), ...snapshot.lines].join("\n"), fleeting: "page" };
  }
  const moved = shown.snapshot.url !== snapshot.url || shown.snapshot.title !== snapshot.title;
  tabs.shown = { ...shown, snapshot, changes: shown.changes + (change ? 1 : 0) };
  return {
    text: [moved && heading(snapshot, tabs), change ? `Changes:\n${change}` : "The page is unchanged."]
      .filter(Boolean)
      .join("\n"),
  };
}

function heading({ title, url }: Snapshot, { pages, page }: Tabs): string {
  const place = page && pages.length > 1 ? `Tab ${pages.indexOf(page) + 1} of ${pages.length}` : "Page";
  return `${place}: ${title ? `${title} ` : ""}<${url.slice(0, 500)}>`;
}

function news({ notes, errors }: Tabs): string[] {
  const fresh = errors.filter(({ told }) => !told);
  for (const error of fresh) error.told = true;
  const more = fresh.length > ERRORS_TOLD ? [`${fresh.length - ERRORS_TOLD} more errors; see browser_console.`] : [];
  return [
    ...[...new Set(notes.splice(0))].slice(0, 10),
    ...fresh.slice(0, ERRORS_TOLD).map(({ text }) => `Console error: ${text.slice(0, 200)}`),
    ...more,
  ];
}

/** A download counts only once it is whole, on disk, and outside the browser's own folder. */
async function saveDownloads(step: Step, saveAs: string | undefined): Promise<Saved[]> {
  const { tabs, scope, context } = step;
  let to = readDestination(saveAs, scope);
  const saved: Saved[] = [];
  const unfinished: Download[] = [];
  for (const download of tabs.downloads.splice(0)) {
    const name = download.suggestedFilename();
    const path = await step.wait(
      download.path().catch(() => null),
      DOWNLOAD_MS,
    );
    if (path === undefined) unfinished.push(download);
    if (!path) {
      tabs.notes.push(
        path === null
          ? `The download of ${name} failed.`
          : `${name} is still downloading and is not saved yet; use browser_wait.`,
      );
      continue;
    }
    const body = createReadStream(path);
    try {
      // After a dialog, the file that was named belongs to an earlier call, and the gate has not seen it in this one.
      if ("file" in to && step.continues)
        await context.permit({ summary: `Save ${to.file}`, effects: [{ kind: "write", path: to.file }] });
      saved.push("file" in to ? await write(body, to.file) : await saveInto(to.folder, name, body, scope, context));
      // A second file must not replace the first.
      if ("file" in to) to = { folder: dirname(to.file) };
    } catch (error) {
      tabs.notes.push(`${name} was not saved. ${explain(error)}`);
    } finally {
      body.destroy();
      await download.delete().catch(() => {});
    }
  }
  tabs.downloads.push(...unfinished);
  return saved;
}
