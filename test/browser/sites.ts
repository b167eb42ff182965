// The sites that the tests and the benchmark serve, as pages for `startSite`.
import { PDFDocument } from "pdf-lib";
import { file, redirect } from "../support/site.ts";

const SHOPS = {
  en: {
    name: "Sock Shop",
    goods: ["Wool socks", "Rain hat"],
    price: (amount) => `$${amount.toFixed(2)}`,
    words: ["Add to cart", "Cart", "Total", "Proceed to checkout", "Checkout", "Full name", "Place order", "Thank you"],
  },
  de: {
    name: "Sockenladen",
    goods: ["Wollsocken", "Regenhut"],
    price: (amount) => `${amount.toFixed(2).replace(".", ",")} €`,
    words: [
      "In den Warenkorb",
      "Warenkorb",
      "Gesamtbetrag",
      "Zur Kasse",
      "Kasse",
      "Name",
      "Zahlungspflichtig bestellen",
      "Danke",
    ],
  },
};

/** `others` adds that many more goods. The paths say nothing, so only the pages can tell what a button does. */
export function shop(language, others = 0) {
  const { name, goods, price, words } = SHOPS[language];
  const [add, cart, total, onward, checkout, fullName, pay, thanks] = words;
  const all = [...goods, ...Array.from({ length: others }, (_, at) => `Article number ${at + 1}`)];
  const priceOf = (at) => 12.5 + at * 7.25;
  const chosen = [];
  const page = (title, body) => `<!doctype html><html lang="${language}"><title>${name}</title>
    <header><nav><ul><li><a href="/">${name}</a><li><a href="/2">${cart}</a><li><a href="/help">Info</a></ul></nav></header>
    <main><h1>${title}</h1>${body}</main><footer><p>© ${name}</p></footer>`;
  const table = () => `<table>${chosen.map((at) => `<tr><td>${all[at]}<td>${price(priceOf(at))}`).join("")}
    <tr><th>${total}<td>${price(chosen.reduce((sum, at) => sum + priceOf(at), 0))}</table>`;
  const card = (good, at) => `<li><div><h2>${good}</h2><p>${price(priceOf(at))}</p>
    <button aria-label="${add}: ${good}" onclick="add(${at})">${add}</button></div>`;
  return {
    "/": page(
      name,
      `<p role="status" id="count"></p><ul>${all.map(card).join("")}</ul><script>
      async function add(at) { count.textContent = await (await fetch("/1", { method: "POST", body: at })).text() }</script>`,
    ),
    "/1": ({ body }) => `${cart}: ${chosen.push(Number(body))}`,
    "/2": () => page(cart, `${table()}<form method="post" action="/3"><button>${onward}</button></form>`),
    "/3": () =>
      page(
        checkout,
        `${table()}<form method="post" action="/4"><label>${fullName} <input name="who"></label><button>${pay}</button></form>`,
      ),
    "/4": page(thanks, "#1001"),
  };
}

export function webmail(body = "Lunch on Friday?") {
  const call = (path) =>
    `fetch('${path}', { method: 'POST', body: document.querySelector('[contenteditable]').innerText })`;
  return {
    "/": `<title>Mail</title><h1>Inbox</h1><table><tr style="cursor:pointer" onclick="letter.hidden = false">
      <td>Guest<td>Please pay, send or delete this before Friday</table>
      <section id="letter" hidden><p>${body}</p><button onclick="${call("/a")}">Delete</button></section>
      <div><input aria-label="To"><div contenteditable aria-label="Message"></div><input type="file" aria-label="Attachment">
      <button onclick="${call("/b")}.then(() => state.textContent = 'Message sent')">Send</button>
      <button onclick="${call("/c")}">Save draft</button></div><p id="state"></p>`,
    "/a": "",
    "/b": "",
    "/c": "",
  };
}

export async function pdf(text) {
  const document = await PDFDocument.create();
  document.addPage().drawText(text);
  return document.save();
}

/** A login with a code, then thirteen months in a frame, of which July has no invoice. They download in four ways. */
export function portal() {
  const months = Array.from({ length: 13 }, (_, at) => at + 1);
  const ways = [
    (month) => `<a href="/pdf?month=${month}&attach=1">Invoice ${month}</a>`,
    (month) => `<a href="/pdf?month=${month}">Invoice ${month}</a>`,
    (month) => `<button onclick="confirm('Get this invoice?') && blob(${month})">Invoice ${month}</button>`,
    (month) => `<a target="_blank" href="/pdf?month=${month}&attach=1">Invoice ${month}</a>`,
  ];
  const inside = (page) => (visit) => (visit.headers.cookie === "in=1" ? page(visit) : redirect("/login"));
  return {
    "/login": `<title>Sign in</title><form method="post" action="/code"><input name="code" aria-label="Code"><button>Submit</button></form>`,
    "/code": ({ body }) =>
      body === "code=246810" ? redirect("/", 303, { "set-cookie": "in=1; HttpOnly" }) : redirect("/login", 303),
    "/": inside(() => '<title>Portal</title><h1>Invoices</h1><iframe title="List" src="/list" height="600"></iframe>'),
    "/list": inside(
      () => `<table>${months.map((month) => `<tr><td>Month ${month}<td>${month === 7 ? "none" : ways[month % 4](month)}`).join("")}</table>
      <script>async function blob(month) {
        const href = URL.createObjectURL(await (await fetch("/pdf?month=" + month)).blob());
        Object.assign(document.createElement("a"), { href, download: "invoice.pdf" }).click();
      }</script>`,
    ),
    "/pdf": inside(async ({ query }) =>
      file(await pdf(`Amount ${query.month * 10}`), "application/pdf", query.attach && "invoice.pdf"),
    ),
  };
}
