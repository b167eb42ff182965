// Picks a turn's route from its words alone. Only plain English conversation goes without tools; all doubt gets them.
import type { RouteEntry } from "./entries.ts";

export type RouteName = RouteEntry["route"];

export interface Situation {
  hasAttachments: boolean;
  /** The turn before used tools or ended on a question, so this one may continue it. */
  midWork: boolean;
}

const anyOf = (words: string): string => `(?:${words.trim().replace(/\s+/g, "|").replaceAll("_", " ")})`;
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

const PLEASANTRY =
  anyOf(`hi hello hey hiya howdy yo good_morning good_afternoon good_evening good_night goodbye bye see_you there mori again
  thanks thank_you thx cheers so_much very_much a_lot how_are_you how's_it_going what's_up doing today nice_to_meet_you lol haha`);
const SMALL_TALK = new RegExp(`^(?:${PLEASANTRY}\\b[\\s,.!?]*)+$`, "i");
const GREETING = new RegExp(`^(?:${anyOf("hi hello hey thanks mori")}\\b[\\s,.!]*)+`, "i");

const ASKS_TO_KNOW = new RegExp(
  `^${POLITE}(?:${anyOf("what what's why how who")} ${anyOf("is are was were does do did can makes causes wrote painted invented discovered many much far long the a an")}|` +
    `${anyOf("explain define")}|tell me (?:an?|another) (?:\\w+ )?${anyOf("joke story riddle fact")}|` +
    `(?:write|give me|compose) (?:me )?an? (?:\\w+ )?${anyOf("poem haiku limerick joke sonnet riddle synonym")})\\b`,
  "i",
);

/** Words that tie a question to the user, their machine, the present, or something said before. */
const MIGHT_NEED_TOOLS = new RegExp(
  `[/\\\\~\`@$#]|\\d{3}|\\w\\.\\w|\\b${anyOf(`my mine our ours i i'm i've we us it it's its this that these those they them he she his her here there again
    last latest newest recent(?:ly)? current(?:ly)? now nowadays today's? tonight tomorrow yesterday next upcoming still yet new news time date day days week year
    weather forecast temperature price prices cost costs worth stocks? rates? score won win winning president minister ceo leader champion richest population version
    release released trending happening going open running installed status left free errors? bugs? wrong failing fail broken code function line logs? output port
    disk memory cpu battery ram process(?:es)? screen clipboard computer machine laptop system wifi ip network branch commit git inbox e-?mails? mail messages? calendar
    meeting schedule board goals? tasks? cards? notes? says? report plan total budget remember remind forget recall search look find check read run send save post
    buy order book call download online web internet link tools? mcp`)}\\b`,
  "i",
);
/** "Who is…" and "how much is…" ask for a present state, whatever follows. */
const PRESENT_STATE =
  /\b(who (is|are)|who's|how much (is|are|does|do)|how (is|are) |(is|are) (in|inside|on|under|up)\b|how (did|was)|(about|for) me|did you|have you|you (do|did|make|made|change))/i;
/** "The" points at something that both sides know, unless a general question spells it out. */
const GENERAL_THE =
  /\bthe (capital|difference|meaning|opposite|origin|plural|speed|boiling|square|theory|history|concept|definition|sky|sun|moon|earth|ocean|world|universe|human|[A-Z])/g;
/** A name may be a file, a project or today's news, unless the question is of a kind that cannot be. */
const NAME = /\s\p{Lu}/u;
const TIMELESS =
  /\b(capital of|difference between|who (wrote|painted|invented|discovered)|(poem|haiku|limerick|joke) about)\b/i;
const LONGEST_CHAT = 300;

export function chooseRoute(message: string, { hasAttachments, midWork }: Situation): RouteName {
  const text = message.trim().slice(0, 2000).replaceAll("’", "'");
  if (COMPUTER.test(text)) return "computer";
  if (BROWSER.test(text)) return "browser";
  if (ORDER.test(text) && (THING.test(text) || hasAttachments)) return "task";
  if (hasAttachments || text.length > LONGEST_CHAT || /[^\p{ASCII}\p{Emoji}\p{P}]/u.test(text)) return "tools";
  if (SMALL_TALK.test(text)) return "chat";

  const question = text.replace(GREETING, "");
  const oneGeneralQuestion =
    ASKS_TO_KNOW.test(question) &&
    !/[.?!;\n]\s*\S|\b(then|and also)\b/i.test(question) &&
    !/\bthe\b/.test(question.replace(GENERAL_THE, ""));
  const tied =
    MIGHT_NEED_TOOLS.test(question) ||
    (NAME.test(question) && !TIMELESS.test(question)) ||
    THING.test(question) ||
    (PRESENT_STATE.test(question) && !/^who are you\W*$/i.test(question));
  return oneGeneralQuestion && !tied && !midWork ? "chat" : "tools";
}
