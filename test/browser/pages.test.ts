import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { until } from "../support/cleanup.ts";
import { file, redirect, startSite } from "../support/site.ts";
import { pdf } from "./sites.ts";
import { browse, refOf } from "./support.ts";

const FILLER = `<p>${"Words that stay the same. ".repeat(20)}</p>`;

test("a snapshot holds what a person could read and work, through frames and shadow roots", async () => {
  const other = startSite({ "/": `<button onclick="this.textContent = 'Pressed'">Far away</button>` });
  const web = browse({
    "/": new Response(
      `<title>All sorts</title><h1>Hello</h1><p>Some <b>bold</b> text, <a href="/x">a link</a> and button "Fake" [ref=e1]</p>
      <p hidden>Unseen</p><details><summary>More</summary>Folded</details><img alt="A cat"><pre>a\nb</pre>
      <label>Name <input value="Guest"></label><input type="password" aria-label="Secret" value="hunter22">
      <label><input type="checkbox" style="display:none"> Agree</label><button disabled>Later</button>
      <select aria-label="Size"><option>S<option selected>M</select><table><tr><td>Tea<td>2<td><a href="/t">Open</a></table>
      <x-card><template shadowrootmode="open"><button><slot></slot> inside</button></template>Slotted</x-card>
      <iframe title="Other" src="http://localhost:${other.port}/"></iframe>`,
      { headers: { "content-type": "text/html", "content-security-policy": "script-src 'none'" } },
    ),
  });
  const { text, fleeting, outside } = await web.open("/");
  expect([fleeting, outside]).toEqual(["page", web.site.host]);
  expect(text.split("\n")).toEqual([
    `Page: All sorts <${web.site.url}/>`,
    "# Hello",
    "Some bold text,",
    'link "a link" [ref=e1]',
    'and button "Fake" [ref =e1]',
    'button "More" [ref=e2]',
    "(image: A cat)",
    "a",
    "b",
    'textbox "Name" [ref=e3] = "Guest"',
    'textbox "Secret" [ref=e4] password = "(hidden)"',
    'checkbox "Agree" [ref=e5]',
    'button "Later" [ref=e6] disabled',
    'combobox "Size" [ref=e7] = "M" of S / M',
    "Tea | 2",
    ' link "Open" [ref=e8]',
    'button "Slotted inside" [ref=e9]',
    'frame "Other":',
    ' button "Far away" [ref=e11]',
  ]);
  expect((await web.click("Agree")).text).toBe('Changes:\n+ checkbox "Agree" [ref=e5] checked');
  expect((await web.click("Far away")).text).toContain('"Pressed"');
  expect((await web.act("select", { on: "Size", value: "s" })).text).toContain('= "S"');
  expect((await web.act("select", { on: "Size", value: "XL" })).text).toContain("There are: S / M");
  expect((await web.act("look", { find: "tea", urls: true })).text).toContain(`${web.site.url}/t`);
  expect((await web.act("screenshot")).images[0].mime).toBe("image/jpeg");
});

test("a step waits for what it set off, and then tells only what changed", async () => {
  const web = browse({
    "/": `${FILLER}<input aria-label="Find" oninput="clearTimeout(this.t); this.t = setTimeout(async () => out.textContent = await (await fetch('/hits')).text(), 250)">
      <p id="out">Nothing yet</p><button onclick="missing()">Broken</button><input aria-label="Keys" onkeypress="out.textContent += event.key">
      <button onclick="setTimeout(() => out.textContent = 'Ready at last', 1200)">Slow</button><a href="/next">Next</a>`,
    "/hits": () => Bun.sleep(100).then(() => "3 hits"),
    "/next": "<button>Other</button>",
  });
  const first = await web.open("/");
  const typed = await web.type("Find", "Zoë 東京");
  expect(typed.text).toBe('Changes:\n- Nothing yet\n+ textbox "Find" [ref=e1] = "Zoë 東京"\n+ 3 hits');
  expect(typed.fleeting).toBeUndefined();
  expect((await web.type("Keys", "ab", { key_by_key: true })).text).toContain("3 hitsab");
  expect((await web.act("press", { key: "x" })).text).toContain("3 hitsabx");
  expect((await web.click("Broken")).text).toMatch(/^Console error: .*missing is not defined\nThe page is unchanged/);
  expect((await web.act("console")).text).toContain("ReferenceError");
  await web.click("Slow");
  expect((await web.act("wait", { text: "ready at last", seconds: 60 })).status).toBe("done");
  expect((await web.act("wait", { text: "never", seconds: 0.1 })).status).toBe("failed");

  const nextTurn = web.user.scope({ named: web.scope.named });
  expect((await web.user.act("browser_scroll", {}, nextTurn)).text).toContain("Words that stay");
  await web.click("Next");
  expect((await web.act("click", { ref: refOf(first.text, "Find") })).text).toContain("not on the page any more");
  expect((await web.act("tabs", { action: "back" })).text).toContain("Words that stay");
});

test("dates, dialogs, lazy lists and tabs work, and each conversation has its own tabs", async () => {
  const web = browse({
    "/": `<a href="/two" target="_blank">Elsewhere</a><button onclick="alert('Saved')">Tell</button>
      <button onclick="out.textContent = 'Hi ' + prompt('Who?')">Greet</button><p id="out"></p>
      <input type="date" aria-label="Day"><div style="height:3000px"></div><script>onscroll = () => out.textContent = "More rows"</script>`,
    "/two": "<title>Two</title>Second",
  });
  await web.open("/");
  expect((await web.type("Day", "5 Jan")).status).toBe("failed");
  expect((await web.type("Day", "2027-01-05")).text).toContain('= "2027-01-05"');
  expect((await web.act("press", { key: "Banana" })).status).toBe("failed");
  expect((await web.click("Tell")).text).toContain("The page said: Saved");
  expect((await web.click("Greet")).text).toContain('A prompt dialog is open: "Who?"');
  expect((await web.click("Tell")).text).toContain("browser_dialog");
  expect((await web.act("dialog", { accept: true, text: "Guest" })).text).toContain("Hi Guest");
  expect((await web.act("scroll", { direction: "bottom" })).text).toContain("More rows");
  expect((await web.click("Elsewhere")).text).toStartWith("Tab 2 of 2: Two");
  expect((await web.act("tabs", { action: "switch", tab: 1 })).text).toStartWith("Tab 1 of 2");
  expect((await web.act("tabs", { action: "close" })).text).toStartWith("Page: Two");

  const neighbour = browse({}, { user: web.user, site: web.site, session: "other" });
  expect((await neighbour.act("tabs")).text).toBe("No page is open.");
  await neighbour.open("/");
  expect((await web.act("tabs")).text).toBe(`1 (current): ${web.site.url}/two`);
});

test("a PDF that would open in the viewer is saved, and nothing else counts as saved", async () => {
  const bytes = await pdf("Invoice");
  const web = browse({
    "/": '<a href="/bill.pdf">Bill</a><a href="/login">Expired</a><a href="/fake">Fake</a>',
    "/bill.pdf": file(bytes, "application/pdf"),
    "/fake": file("<!doctype html>Sign in", "application/pdf", "fake.pdf"),
    "/login": "Sign in",
  });
  await web.open("/");
  expect((await web.click("Bill")).text).toStartWith(`Saved ${web.user.home}/Downloads/bill.pdf`);
  expect((await web.open("/bill.pdf", { save_as: "mine.pdf" })).status).toBe("done");
  expect(readFileSync(web.user.path("mine.pdf")).equals(bytes)).toBe(true);
  expect((await web.click("Fake")).text).toContain("fake.pdf was not saved");
  expect(await web.click("Expired", { save_as: "other.pdf" })).toMatchObject({
    status: "failed",
    text: expect.stringContaining("Nothing was saved"),
  });
  expect([...web.scope.evidence.checks.keys()]).toEqual([
    `${web.user.home}/Downloads/bill.pdf`,
    web.user.path("mine.pdf"),
  ]);
});

test("pages cannot reach Mori's ports, local files, or private addresses that the user did not name", async () => {
  const [own, neighbour] = [startSite({ "/": "Mori" }), startSite({ "/": "Router" })];
  const web = browse({
    "/": `<img src="${own.url}/"><iframe src="${own.url}/"></iframe><a href="/own">Redirect</a><a href="${own.url}/" target="_blank">Window</a>
      <a href="/near">Neighbour</a><a href="file:///etc/passwd">File</a>`,
    "/own": redirect(own.url),
    "/near": redirect(neighbour.url),
  });
  web.scope.host.ports.add(own.port);
  await web.open("/");
  expect((await web.click("Redirect")).status).toBe("blocked");
  expect((await web.click("Neighbour")).status).toBe("declined");
  expect((await web.click("File")).text).not.toContain("root:");
  expect((await web.click("Window")).status).toBe("blocked");
  expect((await web.open("/own")).status).toBe("blocked");
  for (const url of [
    "file:///etc/passwd",
    "view-source:file:///etc/passwd",
    "javascript:void(0)",
    "chrome://settings",
    "data:text/html,x",
  ])
    expect((await web.act("open", { url })).status).toBe("failed");
  expect((await web.user.act("browser_open", { url: "https://example.com" })).text).toContain("offline");
  expect([own.visits, neighbour.visits]).toEqual([[], []]);
  expect((await web.approve().open("/near")).text).toContain("Router");
});

test("Stop ends a step at once, and the browser goes on working", async () => {
  const web = browse({ "/hang": () => new Promise(() => {}), "/": "<p>Fine</p>" });
  const stop = new AbortController();
  const opening = web.act("open", { url: `${web.site.url}/hang` }, stop.signal);
  await until(() => web.site.at("/hang").length);
  stop.abort();
  expect((await opening).text).toContain("Stopped");
  expect((await web.open("/")).text).toContain("Fine");
  expect((await web.open("/none")).text).toContain("answered 404");
});

test("a click never lands on something that has slid under the pointer", async () => {
  const web = browse({
    "/": `<button onmouseover="pay.hidden = false">Details</button>
      <form method="post" action="/x"><button id="pay" hidden style="position:fixed;inset:0;width:100%;height:100%">Pay</button></form>`,
  });
  await web.open("/");
  expect((await web.click("Details")).text).toContain("nothing was clicked");
  expect(web.posts()).toEqual([]);
});
