import { OpenAI } from "openai/client";
import { CLIENT, type Send, streamed } from "./adapter.ts";

/** A client for either of OpenAI's formats. */
export function openaiClient<Event>(baseURL: string, path: string): Send<Event> {
  const client = new OpenAI({ ...CLIENT, baseURL });
  return (body, fetch) => client.post(path, streamed(body, fetch));
}
