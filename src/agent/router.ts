// Picks a turn's route from its words alone. Only plain English conversation goes without tools; all doubt gets them.
import type { RouteEntry } from "./entries.ts";
import { anyOf, isSmallTalk } from "./small-talk.ts";

export type RouteName = RouteEntry["route"];

export interface Situation {
  hasAttachments: boolean;
  /** The turn before used tools or ended on a question, so this one may continue it. */
  midWork: boolean;
}

const POLITE = `(?:${anyOf("hey hi ok okay now then please mori just also first can_you could_you would_you will_you i_need_you_to i_want_you_to i'd_like_you_to help_me")}[,!]?\\s+)*`;

const COMPUTER =
  /\b((use|control|take over|take control of) (the|my) (computer|screen|mouse|keyboard|desktop)|computer[ -]use|click around|with the mouse|(look at|click .{1,40} on) (the|my) screen)\b/i;

const SITE = `(?:https?://\\S+|\\b[\\w-]+\\.${anyOf("com org net io co de fr uk app dev shop store")}\\b|\\b${anyOf("amazon ebay gmail outlook linkedin facebook twitter youtube reddit airbnb etsy webmail website web_site site portal")}\\b)`;
const BROWSER = new RegExp(
  `\\b(?:in|use|using|with|open) (?:the|my|a) (?:web )?(?:browser|chrome)\\b|\\b${anyOf("go_to navigate_to browse_to browse visit log_in_to log_into login_to sign_in_to sign_into open")} (?:\\w+ ){0,2}${SITE}|` +
    `\\b${anyOf("buy order book shop purchase fill_in fill_out post reply")}\\b.{0,80}\\b(?:on|from|at) (?:\\w+ ){0,2}${SITE}|\\bto (?:my|the) (?:cart|basket)\\b`,
  "i",
);

const ORDER = new RegExp(
  `^${POLITE}${anyOf(`create make write build generate save export convert rename move copy delete remove organi[sz]e tidy clean sort edit
    update change fix add append replace merge split zip unzip extract download install set_up refactor rebuild fill compress scaffold`)}\\b`,
  "i",
);
const THING = new RegExp(
  `[\\w-]\\.[a-z]\\w{0,4}\\b|[~.\\w]/\\w|\\b${anyOf(`files? folders? director(?:y|ies) desktop downloads documents? spreadsheets? workbooks? slides deck presentation
    pdfs? docx xlsx pptx csv zip project repo app website page script tests? photos screenshots receipts invoices`)}\\b`,
  "i",
);

export function chooseRoute(message: string, { hasAttachments, midWork }: Situation): RouteName {
  const text = message.trim().slice(0, 2000).replaceAll("’", "'");
  if (COMPUTER.test(text)) return "computer";
  if (BROWSER.test(text)) return "browser";
  if (ORDER.test(text) && (THING.test(text) || hasAttachments)) return "task";
  return !hasAttachments && isSmallTalk(text, midWork) ? "chat" : "tools";
}
