import { OpenAI } from "openai/client";
import type { Fetch } from "../../host/network.ts";
import { CLIENT } from "./adapter.ts";

/** Opens a stream of either of OpenAI's formats. */
export function streamFrom<Event>(
  path: string,
): (baseURL: string, fetch: Fetch, body: Uint8Array) => Promise<AsyncIterable<Event>> {
  return (baseURL, fetch, body) => new OpenAI({ ...CLIENT, baseURL, fetch }).post(path, { body, stream: true });
}
