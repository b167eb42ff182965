// A server's questions to the person, in the middle of a call.
import type { ElicitRequest, ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import type { JsonSchemaType } from "@modelcontextprotocol/sdk/validation/types.js";
import type { Answer } from "../actions/question.ts";
import type { Scope } from "../actions/scope.ts";
import { openLink } from "../host/opener.ts";
import { signInAddress } from "./credentials.ts";

const MOST_TRIES = 3;

export async function elicit(
  server: string,
  asked: ElicitRequest["params"],
  { ask, host }: Pick<Scope, "ask" | "host">,
  signal: AbortSignal,
): Promise<ElicitResult> {
  const refusal = ({ unattended }: Answer): ElicitResult => ({ action: unattended ? "cancel" : "decline" });
  if (asked.mode === "url") {
    const { href } = signInAddress(host, asked.url);
    const title = `Open a page for the MCP server "${server}"`;
    const answer = await ask({ kind: "handover", title, reason: asked.message, detail: href, rung: "each" }, signal);
    if (!answer.approved) return refusal(answer);
    await openLink(host, href);
    return { action: "accept" };
  }

  const form = asked.requestedSchema;
  const check = new AjvJsonSchemaValidator().getValidator(form as JsonSchemaType);
  const defaults = Object.entries(form.properties).map(([name, field]) => [name, field.default]);
  const question = { kind: "form", title: `The MCP server "${server}" asks`, detail: asked.message, form } as const;
  let reason = "your answers go to that server";
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const answer = await ask({ ...question, reason, rung: "each" }, signal);
    if (!answer.approved) return refusal(answer);
    const values = [...defaults, ...Object.entries(answer.values ?? {})];
    const content = Object.fromEntries(values.filter(([, value]) => value !== undefined && value !== null));
    const { valid, errorMessage } = check(content);
    if (valid) return { action: "accept", content };
    reason = `the answers do not fit the form: ${errorMessage.replace(/\bdata\/?/g, "").trim()}`;
  }
  return { action: "cancel" };
}
