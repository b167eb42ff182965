import { userWith } from "../support/provider.ts";
import { openUi } from "../support/ui.ts";

/** The page, for a user whose model is scripted. `prepare` gets the user before Mori starts. */
export async function chat(script, { prepare, page: look, settings, ...options } = {}) {
  // Background jobs and routing would take replies from the script.
  const user = userWith(script, { ...options, settings: { learning: false, smartRouting: false, ...settings } });
  const prepared = await prepare?.(user);
  return { user, prepared, ...(await openUi(user, look)) };
}

/** `within` is the page or one pane. */
export async function say(within, text) {
  const field = within.getByRole("textbox", { name: "Message", exact: true });
  await field.fill(text);
  await field.press("Enter");
}

export function button(within, name) {
  return within.getByRole("button", { name, exact: typeof name === "string" });
}

/** Waits until that many turns have ended. */
export function ended(within, turns = 1) {
  return within
    .locator(".ending")
    .nth(turns - 1)
    .waitFor();
}

export function call(name, input) {
  return { calls: [{ name, input }] };
}

/** A reply's text that the test writes as it goes. */
export function tap() {
  let controller;
  const text = new ReadableStream({
    start(given) {
      controller = given;
    },
  });
  return { text, write: (chunk) => controller.enqueue(chunk), end: () => controller.close() };
}
