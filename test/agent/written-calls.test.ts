import { expect, test } from "bun:test";
import { converse } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";

const CALL = '{"name": "create_folder", "arguments": {"path": "made"}}';

async function after(text) {
  const user = userWith([{ text: text.match(/.{1,7}/gs) }, "Finished."], { format: "chat" });
  const chat = converse(user);
  await chat.say("Do it");
  const shown = chat.events.flatMap((event) => (event.type === "delta" ? [event.text] : [])).join("");
  return { ran: user.exists("made"), shown, told: user.provider.requests[1]?.lastText };
}

test.each([`<tool_call>\n${CALL}\n</tool_call>`, `<tool_call>[${CALL}]</tool_call>`, `[TOOL_CALLS][${CALL}]`, CALL])(
  "a reply that is only %j runs, unseen",
  async (text) => expect(await after(text)).toMatchObject({ ran: true, shown: "Finished." }),
);

test.each([
  `A call looks like <tool_call>${CALL}</tool_call>`,
  `\`\`\`json\n${CALL}\n\`\`\``,
  '{"name": "Widget", "size": 3}',
])("%j stays text", async (text) => expect(await after(text)).toMatchObject({ ran: false, shown: text }));

test("one that is cut short is asked for again", async () => {
  expect(await after(`<tool_call>${CALL.slice(0, -3)}`)).toMatchObject({
    ran: false,
    told: expect.stringContaining("not valid JSON"),
  });
});
