import type { Dialog, Download, Page } from "playwright-core";
import type { Scope } from "../scope.ts";
import type { Connection } from "./browser.ts";
import { createQueue } from "./queue.ts";
import { Refs, type Snapshot } from "./snapshot.ts";
import type { Step } from "./step.ts";

const MOST_ERRORS = 100;

/** One conversation's tabs, and what has happened in them that no result has told yet. */
export class Tabs {
  readonly inTurn = createQueue();
  readonly refs = new Refs();
  /** Private hosts that the gate has let these tabs visit. */
  readonly reached = new Set<string>();
  /** Hosts that may be typed on, since outside text did not lead to them or the person agreed. */
  readonly trusted = new Set<string>();
  /** Hosts with which an order has been placed. */
  readonly ordered = new Set<string>();
  readonly notes: string[] = [];
  readonly downloads: Download[] = [];
  readonly errors: { text: string; told: boolean }[] = [];
  /** Requests that came after their step had ended, and are held until the next can ask about them. */
  readonly waiting = new Set<(step: Step) => void>();
  usedAt = 0;
  pages: Page[] = [];
  page?: Page;
  connection?: Connection;
  dialog?: Dialog;
  /** The step that runs, or ran last. */
  step?: Step;
  /** What the reader was last told, and how many changes ago it saw a whole page. */
  shown?: { scope: WeakRef<Scope>; snapshot: Snapshot; changes: number };

  async open(connection: Connection): Promise<Page> {
    if (connection !== this.connection) {
      this.connection = connection;
      this.pages = [];
      if (connection.link.note) this.notes.push(connection.link.note);
    }
    return this.#adopt(await connection.newPage(this));
  }

  #adopt(page: Page): Page {
    this.pages.push(page);
    this.page = page;
    page.on("popup", (popup) => {
      this.#adopt(popup);
      this.step?.arrived();
    });
    page.on("download", (download) => {
      this.downloads.push(download);
      this.step?.arrived();
    });
    page.on("crash", () => {
      this.notes.push("The tab crashed.");
      page.close().catch(() => {});
    });
    page.on("close", () => {
      this.pages = this.pages.filter((each) => each !== page);
      if (this.page === page) this.page = this.pages.at(-1);
      if (this.dialog?.page() === page) this.dialog = undefined;
    });
    page.on("dialog", (dialog) => this.#meet(dialog));
    page.on("dialogclosed", (dialog) => {
      if (this.dialog === dialog) this.dialog = undefined;
    });
    page.on("request", (request) => this.step?.began(request));
    page.on("response", (response) => this.step?.answered(response));
    page.on("requestfinished", (request) => this.step?.ended(request));
    page.on("requestfailed", (request) => this.step?.ended(request));
    page.on("pageerror", (error) => this.#log(`${error.name}: ${error.message}`));
    page.on("console", (message) => {
      const { url } = message.location();
      if (message.type() === "error" && !url.endsWith("/favicon.ico"))
        this.#log(`${message.text()}${url && ` (${url})`}`);
    });
    return page;
  }

  #meet(dialog: Dialog): void {
    const type = dialog.type();
    if (type === "confirm" || type === "prompt") this.dialog = dialog;
    else if (this.step?.running && !this.step.manual) {
      if (type === "alert") this.notes.push(`The page said: ${dialog.message()}`);
      dialog.accept().catch(() => {});
    } else this.dialog = dialog;
  }

  #log(text: string): void {
    if (this.errors.push({ text: text.slice(0, 1000), told: false }) > MOST_ERRORS) this.errors.shift();
  }
}
