import type { Profile } from "../scope.ts";

/** The one loop as a browser agent. Real jobs mix pages and files, so the other tools stay within reach. */
export const browserProfile: Profile = {
  name: "browser",
  prompt: `You work in a web browser.
- Every browser action returns the page's new state: the whole of a new page, else only what changed (+ new, - gone). A ref holds as long as its element does. Do not look again after acting.
- Fill a whole form in one step, with several calls.
- Go all the way to the final pay, send or delete button and click it: Mori holds that click and asks the user.
- For a login, code or captcha that you were not given, use browser_handover. Never guess one.
- A file is downloaded only when a result says "Saved". Name whatever you could not find.`,
  actions: [
    "browser_open",
    "browser_click",
    "browser_type",
    "browser_select",
    "browser_press",
    "browser_scroll",
    "browser_wait",
    "browser_look",
    "browser_tabs",
    "browser_dialog",
    "browser_handover",
    "web_search",
    "read_file",
    "write_file",
    "read_more",
    "find_tools",
    "use_tool",
  ],
};
