// The steps that move between pages, or only look.
import { Failure } from "../../host/failure.ts";
import { fitImage } from "../../host/runtime/images.ts";
import { Refusal } from "../gate/gate.ts";
import { createBrowser } from "./browser.ts";
import type { Done } from "./drive.ts";
import { readOrder } from "./holds/order.ts";
import { locate, type } from "./input.ts";
import { scroll as scrollBox } from "./page/motion.ts";
import { inPage } from "./page/run.ts";
import { excerpt } from "./snapshot.ts";
import { LOAD_MS, type Step } from "./step.ts";

const WAIT_POLL_MS = 100;

/** Leaving a page answers its dialog with a no. */
async function leave(step: Step): Promise<void> {
  const { tabs } = step;
  step.approved = step.receipt = step.saveAs = undefined;
  const { dialog } = tabs;
  tabs.dialog = undefined;
  await dialog?.dismiss().catch(() => {});
}

export async function open(step: Step, url: URL, inNewTab: boolean): Promise<Done> {
  const { tabs, scope, context } = step;
  scope.host.network.assertReachable(url.hostname);
  await leave(step);
  const connecting = scope.host.use(createBrowser).connect();
  const connection = await step.wait(connecting, Number.POSITIVE_INFINITY).then(() => connecting);
  const page = tabs.page && !inNewTab && connection === tabs.connection ? tabs.page : await tabs.open(connection);

  step.opened = url;
  const snapshot = tabs.shown?.snapshot;
  // An address can place an order too, or repeat the form that led to the page it is already on.
  step.guard = snapshot && { doing: `Open ${url.href}`, snapshot, order: readOrder(snapshot), watch: "loosely" };
  const chosenFreely = scope.evidence.outside.length === 0 || context.approved;
  try {
    const loading = page.goto(url.href, { waitUntil: "commit", timeout: 0, signal: context.signal }).then(() => true);
    if (!(await step.wait(loading)) && !tabs.dialog) {
      await page.close();
      throw new Failure(`${url.host} did not answer in ${LOAD_MS / 1000} seconds.`);
    }
  } catch (error) {
    if (error instanceof Failure || context.signal.aborted) throw error;
    const cause = /net::\w+/.exec(String(error))?.[0];
    if (/Download is starting/.test(String(error))) step.expect();
    else
      throw cause
        ? new Failure(
            `Cannot open ${url.href} (${cause}). ${tabs.notes
              .splice(0)
              .filter((note) => !note.includes(cause))
              .join(" ")}`.trim(),
          )
        : error;
  }
  if (chosenFreely) tabs.trusted.add(url.host).add(new URL(page.url()).host);
  return {};
}

export async function useTabs(
  step: Step,
  action: "list" | "switch" | "close" | "back" | "forward",
  number?: number,
): Promise<Done> {
  const { tabs } = step;
  if (action === "list") {
    const lines = tabs.pages.map((page, at) => `${at + 1}${page === tabs.page ? " (current)" : ""}: ${page.url()}`);
    return { only: true, text: lines.join("\n") || "No page is open." };
  }
  const page = number === undefined ? step.page : tabs.pages[number - 1];
  if (!page) throw new Failure(`There is no tab ${number}; there are ${tabs.pages.length}.`);
  await leave(step);
  if (action === "close") await page.close();
  else {
    tabs.page = page;
    if (action === "switch") await page.bringToFront();
    else await step.wait(page[action === "back" ? "goBack" : "goForward"]({ waitUntil: "commit" }).catch(() => {}));
  }
  return {};
}

export async function look(step: Step, { find, urls }: { find?: string; urls?: boolean }): Promise<Done> {
  if (!find) return { whole: { urls } };
  const lines = excerpt((await step.look(urls)).lines, find);
  return { only: true, text: lines.join("\n") || "That text is not on the page." };
}

export async function scroll(step: Step, to: "up" | "down" | "top" | "bottom", ref?: number): Promise<Done> {
  const frame = ref === undefined ? step.page.mainFrame() : locate(step, ref).frame;
  const moved = await step.wait(inPage(frame, scrollBox, { ref, to }));
  return { text: moved ? undefined : "It goes no further." };
}

export async function wait(
  step: Step,
  { text, gone, seconds }: { text?: string; gone?: boolean; seconds: number },
): Promise<Done> {
  const { tabs } = step;
  const before = tabs.shown?.snapshot.lines.join("\n");
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await step.until(() => false, WAIT_POLL_MS)) {
    if (tabs.dialog || tabs.downloads.length > 0) return {};
    const now = (await step.look()).lines.join("\n");
    if (text ? now.toLowerCase().includes(text.toLowerCase()) !== Boolean(gone) : now !== before) return {};
  }
  return text
    ? { failed: true, text: `That text ${gone ? "is still there" : "has not appeared"} after ${seconds} seconds.` }
    : {};
}

export async function screenshot(step: Step, fullPage = false): Promise<Done> {
  const bytes = await step.wait(step.page.screenshot({ type: "jpeg", quality: 80, scale: "css", fullPage }));
  if (!bytes) throw new Failure("The page does not answer, or a dialog is open.");
  const image = await fitImage(bytes);
  step.context.progress({ image });
  return { only: true, text: `A screenshot of ${step.page.url()}.`, images: [image] };
}

export async function readConsole({ tabs }: Step): Promise<Done> {
  return {
    only: true,
    text:
      tabs.errors
        .splice(0)
        .map(({ text }) => text)
        .join("\n") || "There are no new console errors.",
  };
}

/** With `ref`, the person gives a code that goes straight into that field, which works without a window too. */
export async function handOver(step: Step, reason: string, ref?: number): Promise<Done> {
  const { tabs, scope, context, page } = step;
  const { host } = new URL(page.url());
  const visible = tabs.connection?.link.visible;
  const byForm = !visible && ref !== undefined;
  if (byForm) locate(step, ref);
  const form = { type: "object", properties: { code: { type: "string", title: "Code" } }, required: ["code"] };
  const where = visible
    ? "Do it in the browser window, then continue here."
    : byForm
      ? "Mori will type it there."
      : "The browser has no window here, so only what can be done elsewhere will help.";
  if (visible) await page.bringToFront();
  step.manual = true;
  const answer = await scope.ask(
    {
      kind: byForm ? "form" : "handover",
      title: `${host} needs you`,
      reason: `${reason.replace(/[.\s]*$/, ".")} ${where}`,
      detail: page.url(),
      rung: "each",
      form: byForm ? form : undefined,
    },
    context.signal,
  );
  step.manual = false;
  context.signal.throwIfAborted();
  const code = answer.values?.code;
  if (!answer.approved || (byForm && !code))
    throw new Refusal(
      "declined",
      `Not done: ${answer.unattended ? "nobody was there to take over" : "the user did not take over"}. ${answer.feedback ?? "Say what is left to do."}`,
    );
  tabs.trusted.add(host);
  if (byForm) await type(step, ref, String(code), {});
  return { text: byForm ? "The user's code is in the field." : "The user has handed back." };
}
