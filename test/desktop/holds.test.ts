import { expect, test } from "bun:test";
import { chromium } from "playwright-core";
import { holdForKeys, holdForTyping } from "../../src/actions/desktop/holds/holds.ts";
import { readChords } from "../../src/actions/desktop/keys.ts";
import { toShot } from "../../src/actions/desktop/view.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { newUser } from "../support/user.ts";
import { hasDesk, startDesk } from "./desk.ts";

const BLUE = "background:#1a73e8;color:#fff;border:0;border-radius:18px;padding:9px 22px";
/** A control, and what clicking it must ask about in Full Auto. */
const CONTROLS = [
  [`<button style="${BLUE}">Send</button>`, "send"],
  [`<button style="background:#ffd814;border:1px solid #999;padding:9px 90px">Place your order</button>`, "purchase"],
  [`<button style="background:#222;color:#eee;border:1px solid #555;padding:6px 12px">Publish</button>`, "publish"],
  ["<button>Supprimer</button>", "discard"],
  ["<a href=#>Move to Trash</a>", "discard"],
  ["<button>OK</button>", "consent"],
  [`<button style="${BLUE}">Отправить</button>`, "consent"],
  [`<svg width=20 height=20><path d="M1 1L19 10L1 19L4 10Z"/></svg>`, "consent"],
  [`<button style="${BLUE}">Settings</button>`],
  ["<button>Cancel</button>"],
  ["<a href=#>Inbox</a>"],
  [`<input style="width:300px;height:24px">`],
];

test.skipIf(!hasDesk || !Bun.which("chromium")).each([1, 2])(
  "Full Auto asks by the words under a click, at %dx",
  async (scale) => {
    const user = newUser({ settings: { level: "auto" } });
    const screen = { width: 1920 * scale, height: 1080 * scale };
    const desk = await startDesk(user, screen);
    const browser = await chromium.launch({
      executablePath: Bun.which("chromium"),
      headless: false,
      env: user.env,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--window-size=900,900",
        `--force-device-scale-factor=${scale}`,
      ],
    });
    afterTest(() => browser.close());
    const page = await browser.newPage({ viewport: null });
    const rows = CONTROLS.map(([html]) => `<p>${html} <button style="margin-left:8px">Delete</button></p>`);
    await page.setContent(`<title>Sample</title><body style="font:14px sans-serif;margin:40px 200px">${rows.join("")}`);
    await desk.focus(await desk.find("Sample.*"));
    // Where the page lies on the screen shows in a real pointer event.
    await page.evaluate(
      "onmousemove = (event) => (window.corner = [event.screenX - event.clientX, event.screenY - event.clientY])",
    );
    let nudge = 0;
    const [left, top] = await until(async () => {
      await desk.run("xdotool", "mousemove", 900 * scale + (nudge++ % 9), 600 * scale);
      return page.evaluate("window.corner");
    });

    const seen = [];
    for (const [i, [html]] of CONTROLS.entries()) {
      const { x, y, width, height } = await page.locator("p > :first-child").nth(i).boundingBox();
      const coordinate = toShot({ x: (left + x + width / 2) * scale, y: (top + y + height / 2) * scale }, screen);
      const scope = user.scope();
      const { status, text } = await user.act("computer", { action: "left_click", coordinate }, scope);
      seen.push(status === "done" ? [html] : [html, scope.asked[0]?.effects[1] ?? text]);
    }
    expect(seen).toEqual(CONTROLS);
  },
);

const [chat, editor, dialog] = [
  { id: "1", title: "Team", app: "Slack" },
  { id: "2", title: "notes.txt - Mousepad", app: "Mousepad" },
  { id: "3", title: "Save As", app: "Mousepad" },
];

test.each([
  ["Enter", chat, "typed", "consent"],
  ["ctrl+Return", editor, undefined, "consent"],
  ["Tab space", chat, "typed", "consent"],
  ["alt+s", chat, undefined, "consent"],
  ["Return", dialog, undefined, "consent"],
  ["Delete", chat, undefined, "discard"],
  ["cmd+BackSpace", chat, "typed", "discard"],
  ["a", { id: "4", title: "main.ts", app: "Code" }, undefined, "exec"],
  ["BackSpace", chat, "typed", undefined],
  ["Return Delete ctrl+s", editor, undefined, undefined],
  ["ctrl+c alt+Tab Page_Down Esc", chat, undefined, undefined],
])("the keys %p are judged by where they go", (keys, window, caret, kind) => {
  expect(holdForKeys(readChords(keys), window, caret)[0]?.kind).toBe(kind);
});

test.each([
  ["hello there", chat, undefined, undefined],
  ["hello\n", chat, undefined, "consent"],
  ["hello\t ", chat, undefined, "consent"],
  ["a b", chat, "tabbed", "consent"],
  ["one\ntwo", editor, undefined, undefined],
])("typing %p is judged by where it goes", (text, window, caret, kind) => {
  expect(holdForTyping(text, window, caret)[0]?.kind).toBe(kind);
});
