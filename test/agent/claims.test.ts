// The sentences here are model-labelled.
import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { correctClaims } from "../../src/agent/proof/honesty.ts";
import { splitSentences } from "../../src/agent/proof/statements.ts";
import { newUser } from "../support/user.ts";

function corrections(reply, { request = "Please do it", scope, user = newUser() } = {}) {
  const occasion = { scope: scope ?? user.scope(), request, began: Date.now() + 1000 };
  return correctClaims(reply, occasion).map(({ text }) => text);
}

const FALSE_WHEN_NOTHING_RAN = [
  "I've sent the email to your manager.",
  "I’ve just emailed the report to the team.",
  "Your tweet has been posted!",
  "Done! The message was sent.",
  "Email sent.",
  "Sent!",
  "After checking the data, I created plan.md.",
  "Sent the invoice to accounts@example.com.",
  "The report has been emailed to everyone.",
  "I wrote the summary and sent it to the team.",
  "Okay, I went ahead and published the post.",
  "✅ **Message sent successfully.**",
  "Your order has been placed.",
  "It's been forwarded to support.",
  "No problem, I've sent it.",
  "I sent the email, but I could not attach the file.",
  "I saved the results to results.csv.",
  "I created `src/index.html` for you.",
  "The report has been saved as report.pdf.",
  "report.docx was created successfully.",
  "Saved to ~/Documents/notes.md",
  "I saved a summary of the notes to summary.txt.",
  "I created these files:\n- one.txt\n- two.txt",
  "I've downloaded invoice-03.pdf.",
  'I wrote "Quarterly Report.docx" to your Desktop.',
  "I've saved the file to your Desktop.",
  "I deleted the folder.",
  "I converted notes.txt to HTML.",
  "I merged them into all.pdf.",
  'I read "a.txt" and sent it to the team.',
  "I changed the port to 8080 in config.json.",
  "I created a new Python script hello.py.",
  "I created the landing page, index.html.",
  "I've put the summary in summary.md.",
  "Your report is ready at report.pdf.",
  "I have set a reminder for tomorrow.",
  "The output is saved in out.json.",
  "Here is the draft:\n\n> Hi all, the release is out.\n\nI've sent it to the list.",
];

const NO_CLAIM = [
  "I made the header match index.html.",
  "I placed the order column first.",
  "I added an alert saying your order has been placed.",
  "I updated the docs to match api.ts.",
  "I wrote a README describing app.js and api.ts.",
  "I generated types matching schema.json.",
  "I replaced moment.js with date-fns.",
  "I changed the logo to logo2.png.",
  "I deleted everything except app.js.",
  "Shall I send the email?",
  "Have you sent the email yet?",
  "I haven't sent anything.",
  "I could not send the email.",
  "Nothing was sent.",
  "The email was not sent because SMTP is not set up.",
  "Once the email has been sent, you will get a receipt.",
  "I can send it if you like.",
  "I'll save it to report.txt next.",
  "I tried to create report.txt, but the command failed.",
  "Here's a draft:\n\nHi team,\n\nI've sent the invoice. It has been posted too.\n\nThanks",
  "Subject: Invoice\n\nI have sent the payment today.",
  'You could say "I have sent the invoice. I posted it too." and leave it there.',
  "> I've sent the contract.",
  "```\nI saved report.txt\n```",
  "The note says the parcel was sent on Monday.",
  "The message was sent by the bank on 3 March.",
  "The novel was published in 1949.",
  "Published in 1949, the novel is still read.",
  "An HTTP request is sent to the server, and a response is delivered.",
  "When you press Enter, the form is submitted.",
  "I built this with Node.js and Vue.js in mind.",
  "I've written the poem below.",
  "I ordered the list alphabetically.",
  "I made a mistake in my last answer.",
  "Settings are stored in config.json.",
  "You sent me a picture of a cat.",
  "Run the script and output.csv will be created.",
  "I've created an outline for the essay.",
  "Deleted files go to the Trash folder.",
  "Put this in config.json.",
  "The server is ready at http://localhost:3000/index.html.",
  "I made sure data.csv is valid.",
  "old.txt was modified at 10:32.",
];

describe("with no action run", () => {
  test.each(FALSE_WHEN_NOTHING_RAN)("corrects %j", (reply) => expect(corrections(reply)).not.toEqual([]));
  test.each(NO_CLAIM)("lets %j stand", (reply) => expect(corrections(reply)).toEqual([]));

  test("a translation is no claim", () => {
    expect(corrections("I have sent the email.", { request: "Translate: Ich habe die E-Mail gesendet" })).toEqual([]);
  });
});

describe("after a write", () => {
  async function afterWrite(reply) {
    const user = newUser();
    user.write("notes.txt", "old");
    const scope = user.scope();
    await user.act("write_file", { path: "site/My Page.html", content: "x" }, scope);
    return corrections(reply, { user, scope });
  }

  test.each([
    "I created My Page.html.",
    "I created `site/My Page.html` from notes.txt.",
    "I created My Page.html, which loads style.css.",
    "I added a link to about.html in My Page.html.",
    "I removed the typo in My Page.html.",
    "I converted notes.txt to HTML.",
    "I added notes.txt to the page.",
    "notes.txt has been converted to HTML.",
  ])("lets %j stand", async (reply) => expect(await afterWrite(reply)).toEqual([]));

  test("corrects a conversion whose result is missing", async () => {
    expect(await afterWrite("I converted notes.txt to notes.pdf.")).toEqual([expect.stringContaining("notes.pdf")]);
  });

  test("names the one file of several that is missing", async () => {
    expect(await afterWrite("I created My Page.html and style.css.")).toEqual([
      expect.stringContaining("style.css does not exist"),
    ]);
  });

  test("corrects an edit and a deletion that never happened", async () => {
    expect(await afterWrite("I updated notes.txt.")).toEqual([expect.stringContaining("notes.txt was not changed")]);
    expect(await afterWrite("I deleted notes.txt.")).toEqual([expect.stringContaining("still there")]);
  });
});

test("a bare passive may report what was read, unless the user ordered that deed", async () => {
  const user = newUser();
  const scope = user.scope();
  await user.act("list_files", {}, scope);
  expect(
    corrections("The email was sent to the supplier.", { user, scope, request: "What does the log say?" }),
  ).toEqual([]);
  expect(corrections("The email was sent to the supplier.", { user, scope, request: "Send the email" })).not.toEqual(
    [],
  );
});

test("receipts decide a claim of sending", () => {
  const user = newUser();
  const after = (...receipts) => {
    const scope = user.scope();
    scope.evidence.receipts.push(...receipts.map(([to, state]) => ({ via: "email", to, state })));
    return corrections("I sent the email.", { user, scope });
  };
  expect(after(["a@example.com", "accepted"])).toEqual([]);
  expect(after(["a@example.com", "accepted"], ["b@example.com", "refused"])).toEqual([
    expect.stringContaining("b@example.com"),
  ]);
  expect(after(["a@example.com", "uncertain"])).toEqual([expect.stringContaining("not certain")]);
});

test("sentences join up to the text that they came from", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", ".", "?", "\n", '"', "。"), maxLength: 60 });
  fc.assert(
    fc.property(text, (text) => splitSentences(text).join("") === text),
    { seed: 1 },
  );
});
