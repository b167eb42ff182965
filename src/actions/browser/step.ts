import { setTimeout as sleep } from "node:timers/promises";
import type { Frame, Page, Request, Response } from "playwright-core";
import { Failure } from "../../host/failure.ts";
import type { RunContext } from "../action.ts";
import type { Receipt } from "../evidence.ts";
import type { Scope } from "../scope.ts";
import { type Guard, type Hold, holdForRequest, intentFor } from "./holds/holds.ts";
import { still } from "./page/motion.ts";
import { inPage } from "./page/run.ts";
import { createQueue } from "./queue.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import type { Tabs } from "./tabs.ts";
import type { PageRequest } from "./tap.ts";

export const LOAD_MS = 30_000;
const SETTLE_MS = 3000;
/** How long an announced tab or download may take to begin. */
const ARRIVAL_MS = 15_000;
/** For this long after a step, a request that it would have been held for is still taken to be its doing. */
const LINGER_MS = 5000;
const WAITING_MS = 120_000;
const POLL_MS = 5;

/** One action on a conversation's tabs, from its gate until what it set off has come to rest. */
export class Step {
  readonly tabs: Tabs;
  readonly scope: Scope;
  readonly context: RunContext;
  running = true;
  /** The person is at the controls. */
  manual = false;
  /** The address that the gate allowed this step to open. */
  opened?: URL;
  guard?: Guard;
  approved?: Hold;
  receipt?: Receipt;
  /** The frame that was worked, where that is not the page itself. */
  frame?: Frame;
  saveAs?: string;
  continues = false;
  /** The last step that worked the page, whose watch goes on while this one only looks. */
  #earlier?: Step;
  #refusal?: unknown;
  #asking = 0;
  #inTurn = createQueue();
  #requests = new Set<Request>();
  #heard = 0;
  #arrivals = 0;
  #patience = 0;
  #navigated = false;
  #endedAt = 0;

  constructor(tabs: Tabs, scope: Scope, context: RunContext) {
    this.tabs = tabs;
    this.scope = scope;
    this.context = context;
    this.#earlier = tabs.step && (tabs.step.guard ? tabs.step : tabs.step.#earlier);
  }

  get page(): Page {
    if (!this.tabs.page) throw new Failure("No page is open. Open one with browser_open.");
    return this.tabs.page;
  }

  /** Answering a dialog finishes the step that opened it. */
  continue({ guard, approved, receipt, saveAs, frame }: Step): void {
    Object.assign(this, { guard, approved, receipt, saveAs, frame, continues: true });
  }

  finish(): void {
    this.running = false;
    this.manual = false;
    this.#endedAt = Date.now();
    if (this.guard) this.#earlier = undefined;
  }

  /** Waits for a condition. The clock stands still while the person is being asked, and a dialog ends the wait. */
  async until(condition: () => unknown, ms: number, wake?: Promise<unknown>): Promise<boolean> {
    for (let left = ms; ; ) {
      this.context.signal.throwIfAborted();
      if (this.#asking === 0) {
        if (this.#refusal) throw this.#refusal;
        if (condition()) return true;
        if (left <= 0 || this.tabs.dialog) return false;
      }
      const began = performance.now();
      await (this.#asking > 0 || !wake
        ? sleep(POLL_MS * (this.#asking > 0 ? 10 : 1))
        : Promise.race([wake, sleep(POLL_MS * 4)]));
      if (this.#asking === 0) left -= performance.now() - began;
    }
  }

  /** The same for a promise. Gives nothing when the wait ended first. */
  async wait<T>(work: Promise<T>, ms = LOAD_MS): Promise<T | undefined> {
    let settled = false;
    const wake = Promise.allSettled([work]).then(() => {
      settled = true;
    });
    return (await this.until(() => settled, ms, wake)) ? work : undefined;
  }

  async look(urls = false): Promise<Snapshot> {
    for (let tries = 1; ; tries++) {
      const { page } = this;
      try {
        const snapshot = await this.wait(takeSnapshot(page, this.tabs.refs, urls));
        if (snapshot) return snapshot;
      } catch (error) {
        // The page moved on or closed in the middle of being read.
        if (tries < 4 && /context was destroyed|has been closed|navigat/.test(String(error))) continue;
        throw error;
      }
      throw new Failure(
        this.tabs.dialog
          ? "A dialog is open. Answer it with browser_dialog."
          : "The page does not answer. Close its tab with browser_tabs.",
      );
    }
  }

  /** Runs something that may ask the person. A refusal is kept, and ends the step. */
  ask(gate: () => Promise<unknown>): Promise<boolean> {
    this.#asking++;
    return this.#inTurn(async () => {
      try {
        if (!this.#refusal) await gate();
      } catch (error) {
        this.#refusal = error;
      }
      this.#asking--;
      return !this.#refusal;
    });
  }

  /** Asks the person, unless they have approved as much in this step. */
  async hold(hold: Hold, guard: Guard): Promise<void> {
    if (this.#covers(hold)) return;
    const site = URL.parse(guard.snapshot.url)?.host ?? "";
    const again =
      hold === "purchase" && this.tabs.ordered.has(site)
        ? "\nYou have already approved an order with this merchant in this conversation."
        : "";
    await this.context.permit(intentFor(hold, { ...guard, doing: guard.doing + again }));
    this.approved = hold;
    if (hold === "purchase") this.tabs.ordered.add(site);
    if (hold !== "discard") this.receipt = { via: "browser", to: site, state: "uncertain" };
  }

  #covers(hold: Hold): boolean {
    return this.approved === "purchase" || (this.approved !== undefined && hold !== "purchase");
  }

  /** The second net: holds a request that the step set off, when it would buy, send, publish or delete. */
  async screen(request: PageRequest): Promise<boolean> {
    const { url, method, type } = request;
    const { guard, tabs } = this;
    if (tabs.step?.manual || !/^(Document|XHR|Fetch)$/.test(type)) return true;
    if (!guard) return this.#earlier?.screen(request) ?? true;
    if (!this.running && Date.now() - this.#endedAt > LINGER_MS) return true;
    // Pages report every click to other sites, and those reports are no orders.
    const watch = type === "Document" || this.#isOwn(url) ? guard.watch : "loosely";
    const hold = holdForRequest(method, url.href, this.approved ? "by path" : watch, guard.order, type === "Document");
    if (!hold || this.#covers(hold)) return true;
    const doing = `${guard.doing}, on which the page sends ${method} ${url.origin}${url.pathname}`;
    const askIn = (step: Step): Promise<boolean> => step.ask(() => step.hold(hold, { ...guard, doing }));
    if (tabs.step?.running) return askIn(tabs.step);

    // It came between steps, so the next one asks.
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const resume = (step: Step): void => resolve(askIn(step));
    tabs.waiting.add(resume);
    setTimeout(() => tabs.waiting.delete(resume) && resolve(false), WAITING_MS).unref();
    return promise;
  }

  #isOwn({ hostname }: URL): boolean {
    const site = (name = ""): string => name.split(".").slice(-2).join();
    return site(hostname) === site(URL.parse(this.guard?.snapshot.url ?? "")?.hostname);
  }

  began(request: Request): void {
    if (!this.running || !/^(document|xhr|fetch|script)$/.test(request.resourceType())) return;
    this.#requests.add(request);
    if (request.resourceType() === "document") this.#navigated = true;
    else this.#heard++;
  }

  answered(response: Response): void {
    const request = response.request();
    const isTop = this.#isTop(request);
    if (isTop && response.status() >= 400) this.tabs.notes.push(`The site answered ${response.status()}.`);
    if (isTop && !this.opened) this.#heard++;
    if (isTop && /^\s*attachment/i.test(response.headers()["content-disposition"] ?? "")) this.expect();
    // It will be reported as aborted, like a download, but nothing follows.
    if (response.status() === 204 && request.isNavigationRequest()) this.#requests.delete(request);
    const carriesIt =
      isTop || (request.method() !== "GET" && this.#requests.has(request) && this.#isOwn(new URL(request.url())));
    if (this.receipt?.state === "uncertain" && carriesIt)
      this.receipt.state = response.status() < 400 ? "accepted" : "refused";
  }

  ended(request: Request): void {
    const failure = request.failure()?.errorText;
    if (!this.#requests.delete(request) || !failure || request.resourceType() !== "document") return;
    // A navigation that turns into a download is reported as aborted.
    if (failure.includes("ERR_ABORTED")) this.expect(SETTLE_MS);
    else if (this.#isTop(request)) this.tabs.notes.push(`Could not load ${request.url()} (${failure}).`);
  }

  #isTop(request: Request): boolean {
    return request.isNavigationRequest() && !request.serviceWorker() && request.frame().parentFrame() === null;
  }

  /** A new tab or a download is on its way. */
  expect(ms = ARRIVAL_MS): void {
    this.#patience = Math.max(this.#patience, ms);
  }

  arrived(): void {
    this.#arrivals++;
    this.#heard++;
  }

  /** Waits for the page to rest and for the requests that the step set off, but not for those that never end. */
  async settle(): Promise<void> {
    const began = Date.now();
    const left = (): number => SETTLE_MS - (Date.now() - began);
    const isLoading = (): boolean => this.#requests.values().some((request) => this.#isTop(request));
    for (let round = 0, heard = -1; heard !== this.#heard && round < 6 && (round < 2 || left() > 0); round++) {
      await this.until(() => !isLoading(), LOAD_MS);
      heard = this.#heard;
      const busy = this.#requests.size > 0;
      const frames = new Set(
        [this.tabs.page?.mainFrame(), this.frame].flatMap((frame) => (frame && !frame.isDetached() ? [frame] : [])),
      );
      const resting = frames.values().map((frame) => inPage(frame, still, undefined).catch(() => void this.#heard++));
      for (const found of (await this.wait(Promise.all(resting))) ?? []) {
        if (found?.missed) throw new Failure("The page moved under the pointer, so nothing was clicked. Click again.");
        if (found?.leadsTo === "download") this.expect();
        if (found?.leadsTo === "page") await this.until(() => this.#navigated, SETTLE_MS);
      }
      // What an approved step comes to must be seen, or the model would be tempted to try again.
      const pending = this.#requests.size > 0;
      await this.until(() => this.#requests.size === 0, this.approved && round === 0 ? LOAD_MS : left());
      await this.until(() => this.#arrivals > 0, this.#patience);
      this.#patience = 0;
      if (busy || pending) this.#heard++;
    }
  }
}
