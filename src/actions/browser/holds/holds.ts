// Decides which steps need the person, from the page and the target alone. There are two nets: what a control looks
// like before it is worked, and the request that it then makes.
import type { Intent } from "../../action.ts";
import type { Target } from "../page/inspect.ts";
import type { Snapshot } from "../snapshot.ts";
import { amountIn, type Order } from "./order.ts";
import * as words from "./words.ts";

export type Hold = "purchase" | "send" | "publish" | "discard";

/** How closely the requests of a step are watched. */
export type Watch = "loosely" | "by path" | "forms too" | "all";

/** A step, with the page as it was judged before it. */
export interface Guard {
  /** Such as `Click "Pay now"`. */
  doing: string;
  snapshot: Snapshot;
  order: Order;
  watch: Watch;
  fields?: Target["fields"];
  /** The words just before the control, which tell what it is for. */
  near?: string[];
}

const PRESSED = /^(button|clickable|link|menuitem|form|editor)$/;
const PLACES_ORDER = /(place|submit|confirm|complete|create)[-_]?(order|purchase|payment)|orders?[-_/](place|submit)/;
const CART_PATH = /(^|[\W_])(carts?|basket|bag|warenkorb|panier|coupon|wishlist)([\W_]|$)|add-?to-?(cart|basket)/;
const PATHS: [Hold, RegExp][] = [
  [
    "purchase",
    /^(orders?|pay|payments?|purchases?|charges?|buy|bestell(en|ung)|bezahlen|kaufen|commande|payer|pedido|pagar)$/,
  ],
  ["send", /^(send|sendmail|sendmessage|outbox|reply)$/],
  ["publish", /^(publish|tweet|statuses|comments?)$/],
  ["discard", /^(delete|destroy|trash|purge)$/],
];

/** What some words announce, be they a button's or a dialog's. */
export function holdForWords(text: string, { checkout }: Order): Hold | undefined {
  const said = words.plain(text);
  const isShop = checkout === "surely" || words.CART.test(said);
  if (words.PAY.test(said) || (checkout !== "no" && words.SUBSCRIBE.test(said))) return "purchase";
  if (words.DELETE.test(said)) return words.CART.test(said) ? undefined : "discard";
  if (words.REMOVE.test(said)) return isShop || checkout === "perhaps" || words.CALM.test(said) ? undefined : "discard";
  const hold = words.SEND.test(said) ? "send" : words.PUBLISH.test(said) ? "publish" : undefined;
  return hold && checkout === "surely" ? "purchase" : hold;
}

export function judgeTarget(target: Target, order: Order): { hold?: Hold; watch: Watch } {
  const { role, href, form, minor, writes } = target;
  const { checkout } = order;
  const hasTotal = checkout === "surely" || checkout === "perhaps";
  if (!PRESSED.test(role)) return { watch: hasTotal ? "forms too" : "by path" };

  // A row or a card that can be clicked quotes other people's words, such as a mail's subject.
  const longest = role === "button" && !href ? 16 : 5;
  const labels = target.labels.map(words.plain).filter((label) => label.split(" ").length <= longest);
  const says = (pattern: RegExp): boolean => labels.some((label) => pattern.test(label));
  const announced = labels.map((label) => holdForWords(label, order)).find(Boolean);

  if (href) {
    const byPath = holdForRequest("POST", href, "by path", order);
    const isBare = labels.some((label) => !label.includes(" "));
    const acts = announced === byPath || (announced === "purchase" ? hasTotal : announced === "discard" && isBare);
    const leads =
      says(/^trash$/) ||
      says(words.ABOUT) ||
      says(words.CALM) ||
      (checkout !== "surely" && words.ONWARD.test(pathOf(href)));
    return { hold: acts && !leads ? announced : undefined, watch: "loosely" };
  }

  const fillsCart = form !== undefined && CART_PATH.test(pathOf(form.action)) && checkout !== "surely";
  if (fillsCart && /add/.test(pathOf(form.action))) return { watch: "loosely" };
  if (announced) return { hold: announced, watch: "by path" };
  if (says(words.CART)) return { watch: checkout === "surely" ? "by path" : "loosely" };
  const isCalm = says(words.CALM) || says(words.REMOVE) || (checkout !== "surely" && says(words.ONWARD));
  if (isCalm || fillsCart || (form?.searches && !form.posts) || (form?.signsIn && !hasTotal))
    return { watch: "by path" };

  const namesPrice = labels.some((label) => amountIn(label) !== undefined);
  const doubtful =
    checkout === "surely"
      ? form !== undefined || (!minor && role !== "editor")
      : form?.posts && !minor && (hasTotal || namesPrice);
  if (doubtful) return { hold: "purchase", watch: "by path" };
  if (writes && !form?.searches && (form || role === "editor")) return { hold: "send", watch: "by path" };
  return { watch: hasTotal && !minor ? "all" : "by path" };
}

/** What a request that the page makes during a step would do. `isForm` is a request that replaces the page. */
export function holdForRequest(
  method: string,
  url: string,
  watch: Watch,
  { checkout }: Order,
  isForm = false,
): Hold | undefined {
  const path = pathOf(url);
  if (/^(HEAD|OPTIONS)$/.test(method)) return undefined;
  if (method === "GET") return /place[-_]?order\/?$/.test(path) && checkout !== "no" ? "purchase" : undefined;
  if (PLACES_ORDER.test(path)) return "purchase";
  if (watch === "loosely" || (CART_PATH.test(path) && !/(order|pay|complete|checkout)\/?$/.test(path)))
    return undefined;
  if (method === "DELETE") return "discard";
  const last =
    path
      .split("/")
      .findLast((segment) => segment && !/\d/.test(segment))
      ?.replace(/\.\w+$|[-_]/g, "") ?? "";
  const named = PATHS.find(
    ([hold, pattern]) => pattern.test(last) && (hold !== "purchase" || checkout !== "no" || isForm),
  )?.[0];
  const completes = /checkout\/(complete|finish|submit|confirm)/.test(path);
  return named ?? (completes || watch === "all" || (watch === "forms too" && isForm) ? "purchase" : undefined);
}

function pathOf(url: string): string {
  return URL.parse(url)?.pathname.toLowerCase() ?? "";
}

/** What the person is shown. */
export function intentFor(hold: Hold, { doing, snapshot: page, order, fields = [], near = [] }: Guard): Intent {
  const site = URL.parse(page.url)?.host || page.url;
  const filled = fields.map(([name, value]) => `${name}: ${value}`);
  const preview = (...lines: string[]): string => [...lines, ...filled, "", doing].join("\n");
  if (hold === "purchase") {
    const total = order.total ?? "not shown on the page";
    const items = order.items.length > 0 ? order.items : ["not shown on the page"];
    return {
      summary: `Place an order with ${site}${order.total ? ` (${total})` : ""}`,
      preview: preview(
        `Merchant: ${site} (${page.title})`,
        "Items:",
        ...items.map((item) => `  ${item}`),
        `Total: ${total}`,
      ),
      effects: [{ kind: "purchase", via: "browser", to: [site] }],
    };
  }
  const recipients = fields.flatMap(([, value]) => (value.length < 500 && value.match(/[^\s<,;]+@[^\s>,;]+/g)) || []);
  const verb = { send: "Send", publish: "Publish", discard: "Delete" }[hold];
  return {
    summary: `${verb} on ${site}`,
    preview: preview(`Page: ${page.title} (${page.url})`, ...(hold === "discard" ? near : [])),
    effects: [
      hold === "discard"
        ? { kind: hold, what: `something on ${site}` }
        : { kind: hold, via: "browser", to: hold === "send" && recipients.length > 0 ? recipients : [site] },
    ],
  };
}
