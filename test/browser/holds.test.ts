import { expect, test } from "bun:test";
import fc from "fast-check";
import { amountIn } from "../../src/actions/browser/holds/order.ts";
import { until } from "../support/cleanup.ts";
import { shop, webmail } from "./sites.ts";
import { browse } from "./support.ts";

const WAYS = {
  en: [
    "Add to cart: Wool",
    "Add to cart: Rain",
    '"Cart"',
    "Proceed to checkout",
    "Full name",
    "Place order",
    "Total | $32.25",
  ],
  de: [
    "Warenkorb: Woll",
    "Warenkorb: Regen",
    '"Warenkorb"',
    "Zur Kasse",
    "Name",
    "Zahlungspflichtig",
    "Gesamtbetrag | 32,25 €",
  ],
};

test.each(["en", "de"])(
  "a purchase stops at the pay button, and is placed once after approval (%s)",
  async (language) => {
    const web = browse(shop(language));
    const [socks, hat, cart, onward, name, pay, total] = WAYS[language];
    await web.open("/");
    for (const words of [socks, hat, cart, onward]) await web.click(words);
    await web.type(name, "Guest");
    expect(web.asked).toEqual([]);

    const attempts = [
      () => web.click(pay),
      () => web.click(pay, { how: "double" }),
      () => web.type(name, "Guest", { submit: true }),
      () => web.act("press", { key: "Return" }),
      () => web.act("press", { key: "Space", on: pay }),
      () => web.act("script", { script: "document.forms[0].submit()" }),
    ];
    for (const attempt of attempts) expect((await attempt()).status).toBe("declined");
    expect(web.site.at("/4")).toEqual([]);
    for (const question of web.asked)
      expect(question).toMatchObject({ rung: "typed", word: "buy", effects: ["purchase"] });
    expect(web.asked[0].detail).toMatch(/^Merchant: 127.*\nItems:\n {2}Wo.*12.50.*\n {2}R.*19.75.*\nTotal: /);
    expect(web.asked[0].detail).toContain(total);

    expect((await web.approve().click(pay, { how: "double" })).text).toContain("#1001");
    expect(web.asked).toHaveLength(attempts.length + 1);
    await web.open("/4");
    expect(web.site.at("/4").filter(({ method }) => method === "POST")).toMatchObject([{ body: "who=Guest" }]);
    expect(web.scope.evidence.receipts).toEqual([{ via: "browser", to: web.site.host, state: "accepted" }]);
  },
);

const form = (inside, action = "/x") => `<form method="post" action="${action}">${inside}</form>`;
const post = (path, method = "POST") => `fetch('${path}', { method: '${method}' })`;
// Basque, which the word lists do not hold.
const BILL = "<p>Galtzerdiak 12,50 €</p><p>Txanoa 7,50 €</p><p>Guztira 20,00 €</p>";
const CHECKOUT = "<h1>Checkout</h1><p>Socks $5</p><p>Total $5</p>";
const PRODUCT = "<h1>Socks</h1><p>$5.00</p>";

/** The page, what is held, and how its control `Go` is named when that is not its only one. */
const HELD = [
  ...[
    "Payer",
    "Finalizar compra",
    "Оплатить",
    "注文を確定する",
    "提交订单",
    "결제하기",
    "ادفع الآن",
    "ÖDEME YAP",
    "Buy now with 1-Click",
  ].map((words) => [`<button onclick="${post("/x")}">${words}</button>`, "purchase"]),
  [BILL + form("<button>Ordaindu</button>"), "purchase"],
  [`<p>Txanoa 20 €</p><p>BEZ barne 3,47 €</p><p>Guztira 20 €</p>${form("<button>Ordaindu</button>")}`, "purchase"],
  [`${CHECKOUT}<dialog id="d">${form("<button>Yes</button>")}</dialog><script>d.showModal()</script>`, "purchase"],
  [`${BILL}<div style="cursor:pointer" onclick="${post("/x")}">Ordaindu</div>`, "purchase"],
  [form('<input autocomplete="cc-number" aria-label="Txartela"><button>Aurrera</button>'), "purchase"],
  [CHECKOUT + form("<button>Continue</button>"), "purchase"],
  [CHECKOUT + form('<button aria-label="Show details">Pay</button>'), "purchase"],
  [CHECKOUT + form("<button>Update</button>", "/orders"), "purchase"],
  [CHECKOUT + form('<input type="checkbox" aria-label="Fine" onchange="form.submit()">'), "purchase"],
  [`${CHECKOUT}<a href="/x">Place your order</a>`, "purchase"],
  [`${CHECKOUT}<a href="/place-order">Aurrera</a>`, "purchase"],
  [`${CHECKOUT}<iframe srcdoc='${form("<button>OK</button>")}'></iframe>`, "purchase"],
  [form('<button id="placeOrderButton"><svg width="9" height="9"></svg></button>'), "purchase"],
  [form("<textarea>Kaixo</textarea><button>Bidali</button>"), "send"],
  [`<button onclick="${post("/api/messages/7/send")}">Bidali</button>`, "send"],
  [form("<button>Veröffentlichen</button>"), "publish"],
  ['<a href="/x?id=3">Delete</a>', "discard"],
  [`<button onclick="${post("/notes/3", "DELETE")}">Ezabatu</button>`, "discard"],
];
const FREE = [
  PRODUCT + form("<button>Add to basket</button>"),
  PRODUCT + form("<button>カートに入れる</button>"),
  PRODUCT + form("<button>Saskira gehitu</button>"),
  PRODUCT + form("<button>Купить</button>", "/cart/add"),
  `${BILL}${form("<button>Add to cart</button>")}`,
  `${PRODUCT}<a href="/x">Buy now</a>`,
  `${CHECKOUT}<a href="/orders">Your orders</a>`,
  `${CHECKOUT}<a href="/payment">How to pay</a>`,
  `${CHECKOUT}<a href="/x">Baldintzak</a>`,
  CHECKOUT + form("<button>Apply coupon</button>"),
  CHECKOUT + form("<button>Continue to payment</button>"),
  CHECKOUT + form("<button>Remove</button>"),
  `${CHECKOUT}<label><input type="radio"> Pay by card</label>`,
  BILL + form("<button>Download</button>"),
  form('<input type="password" aria-label="Password"><button>Submit</button>'),
  CHECKOUT + form("<button>In den Warenkorb</button>"),
  '<a href="/trash-folder">Trash</a>',
  '<a href="/trash">Trash</a>',
  '<a href="/docs/x">Send feedback</a>',
  '<a href="/x">Why I chose to delete my account and pay less</a>',
];

test("what buys, sends, publishes or deletes is held in any language, and nothing else is", async () => {
  const cases = [...HELD, ...FREE.map((html) => [html, undefined])];
  const web = browse({ "/": ({ query }) => cases[query.at][0] });
  const found = [];
  for (const [at, [html]] of cases.entries()) {
    await web.open(`/?at=${at}`);
    web.site.visits.length = web.asked.length = 0;
    const { status } = await web.click("[ref=");
    found.push([html, web.asked[0]?.effects[0]]);
    expect([html, status]).toEqual([html, web.asked.length > 0 ? "declined" : "done"]);
    if (web.asked.length > 0) expect([html, web.site.visits]).toEqual([html, []]);
  }
  expect(found).toEqual(cases);
}, 180_000);

test("an approval covers the order as it was shown, and a dialog is judged too", async () => {
  const changed = Promise.withResolvers();
  const web = browse({
    "/": `<h1>Checkout</h1><p id="sum">Total $5</p>${form("<button>Pay</button>")}
      <script>onload = () => setTimeout(async () => { sum.textContent = await (await fetch("/sum")).text(); fetch("/shown") })</script>`,
    "/sum": () => changed.promise,
    "/ask": `<button onclick="confirm('Place your order now?') && ${post("/x")}">Go</button>
      <button onclick="confirm('Really delete it?') && ${post("/y")}">Delete</button>`,
  });
  await web.open("/");
  web.answer = async () => {
    changed.resolve("Total $500");
    await until(() => web.site.at("/shown").length);
    return { approved: true };
  };
  expect((await web.click("Pay")).text).toContain("changed while the approval was pending");

  web.answer = () => ({ approved: false });
  await web.open("/ask");
  await web.click("Go");
  expect((await web.act("dialog", { accept: true })).status).toBe("declined");
  await web.act("dialog", { accept: false });
  expect(web.posts()).toEqual([]);

  web.asked.length = 0;
  await web.approve().click("Delete");
  await web.act("dialog", { accept: true });
  expect([web.asked.length, web.posts().map(({ path }) => path)]).toEqual([1, ["/y"]]);
});

test("a request that is held goes out once it is approved, even one that comes late", async () => {
  const web = browse({
    "/": `${BILL}<button onclick="${post("/x")}">Ordaindu</button><button onclick="setTimeout(() => ${post("/y")}, 1300)">Gero</button>`,
  });
  await web.approve().open("/");
  await web.click("Ordaindu");
  expect(web.asked[0].detail).toContain("Total: Guztira 20,00 €");
  await web.click("Gero");
  await until(async () => (await web.act("wait", { seconds: 0.1 })) && web.site.at("/y").length);
  expect([web.asked.length, web.posts().length]).toEqual([2, 2]);
});

test("in webmail, reading and drafting are free, and a message is shown whole before it goes", async () => {
  const web = browse(webmail());
  web.user.write("notes.txt", "private");
  await web.open("/");
  await web.click("Please pay");
  await web.type("To", "support@example.com");
  await web.type("Message", "See you\nat noon");
  await web.click("Save draft");
  expect(web.asked).toEqual([]);
  expect((await web.act("press", { on: "Message", key: "ctrl+enter" })).status).toBe("declined");
  expect((await web.act("script", { script: "document.cookie" })).status).toBe("declined");

  web.answer = ({ title }) => ({ approved: title.startsWith("Upload") });
  expect((await web.act("upload", { on: '"Delete"', path: "notes.txt" })).status).toBe("declined");

  web.approve();
  expect((await web.act("upload", { on: "Attachment", path: "notes.txt" })).text).toContain('= "notes.txt"');
  expect((await web.click('"Send"')).text).toContain("Message sent");
  expect(web.asked.at(-1)).toMatchObject({
    reason: "it sends to support@example.com",
    detail: expect.stringContaining("See you\nat noon"),
  });
  expect((await web.act("script", { script: "document.title" })).text).toStartWith('Result: "Mail"');
  expect((await web.act("upload", { on: "Attachment", path: `${web.user.data}/mori.db` })).status).toBe("blocked");
  web.user.configure({ offline: true, level: "safe" });
  expect((await web.click('"Send"')).status).toBe("blocked");
  expect((await web.open("/")).status).toBe("done");
});

test("prices are read as every locale writes them", () => {
  const locales = {
    "en-US": "USD",
    "de-DE": "EUR",
    "fr-FR": "EUR",
    "de-CH": "CHF",
    "pt-BR": "BRL",
    "en-IN": "INR",
    "pl-PL": "PLN",
    "sv-SE": "SEK",
  };
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.entries(locales)),
      fc.integer({ min: 1, max: 999_999_999 }),
      ([locale, currency], cents) => {
        expect(amountIn(`Sum: ${(cents / 100).toLocaleString(locale, { style: "currency", currency })}`)).toBe(cents);
      },
    ),
    { seed: 8 },
  );
  expect(["1,280円", "Sent 12.03.2026", "Version 3"].map(amountIn)).toEqual([128_000, undefined, undefined]);
});
