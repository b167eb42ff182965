// The messages here are model-labelled.
import { expect, test } from "bun:test";
import { chooseRoute } from "../../src/agent/router.ts";

const route = (text, situation = {}) => chooseRoute(text, { hasAttachments: false, midWork: false, ...situation });

test.each([
  "hi",
  "Hello there!",
  "Thanks so much",
  "hey, how are you today?",
  "Who are you?",
  "What is the capital of France?",
  "Why is the sky blue?",
  "Explain photosynthesis",
  "How does a transistor work?",
  "Tell me a joke",
  "Write me a haiku about autumn",
  "What's the difference between a frog and a toad?",
  "Thanks, that was helpful",
  "hi 👋",
  "Do you like music?",
  "Why do cats purr?",
  "I'm bored",
  "Who wrote Hamlet?",
  "What does ephemeral mean?",
])("%j is conversation", (text) => expect(route(text)).toBe("chat"));

test.each([
  "yes",
  "ok",
  "do it",
  "again",
  "today",
  "why is docker not starting",
  "what does sam owe",
  "how many rows are missing",
  "how does checkout handle refunds",
  "explain slide 4",
  "explain metrics",
  "define routes",
  "explain recursion in a word doc",
  "define an alias for ls",
  "define um alarme para as sete",
  "write a poem and text mum",
  "tell me a joke every morning",
  "what is a bitcoin worth",
  "What's the difference between v1 and v2?",
  "Who wrote CHANGELOG?",
  "when are we meeting",
  "I'm tired, turn off the screen",
  "👍",
  "go ahead",
  "make it blue",
  "the second one",
  "thanks, now the other one",
  "hi, rename those",
  "Remember that I am allergic to nuts",
  "What is my wife's name?",
  "What do you know about me?",
  "What's in Downloads?",
  "What is in the contract?",
  "What does the README say?",
  "Why is the build failing?",
  "What's the weather in Oslo?",
  "Who is the president of Chile?",
  "What is Bitcoin trading at?",
  "How much is a flight to Rome?",
  "What is the latest Node version?",
  "What time is it in Tokyo?",
  "What is 48231 * 7712?",
  "How many files are there?",
  "What is using port 3000?",
  "What did you change?",
  "Explain main.py",
  "Explain recursion and save the answer",
  "Write a poem and email it to the team",
  "Tell me a joke. Then delete the logs",
  "What are the opening hours of the Louvre?",
  "How did Arsenal do?",
  "Was ist auf meinem Schreibtisch?",
  "Hola, borra los archivos",
  "整理桌面",
  "/etc/hosts looks wrong",
])("%j gets tools", (text) => expect(route(text)).not.toBe("chat"));

test("attachments and follow-ups get tools", () => {
  expect(route("What is a good caption?", { hasAttachments: true })).toBe("tools");
  expect(route("Why is a lockfile needed?", { midWork: true })).toBe("tools");
  expect(route("thanks!", { midWork: true })).toBe("chat");
});

test.each([
  ["Create index.html with a pricing table", "task"],
  ["Could you please tidy my Downloads folder", "task"],
  ["Make something nice", "tools"],
  ["Go to example.com and find the pricing", "browser"],
  ["Buy a kettle on Amazon", "browser"],
  ["Log in to the supplier portal and get the invoices", "browser"],
  ["Use the computer to change the wallpaper", "computer"],
  ["click around in the settings app", "computer"],
  ["Open report.docx", "tools"],
])("%j takes the %s route", (text, expected) => expect(route(text)).toBe(expected));
