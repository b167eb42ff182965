import * as z from "zod";
import { Failure } from "../host/failure.ts";
import { validate } from "../host/validate.ts";
import type { Action } from "./action.ts";

/** Names that models learned from other agents, under the name that Mori uses. */
const ALIASES: Record<string, string[]> = {
  path: ["file", "filepath", "filename", "folder", "folderpath", "dir", "dirpath", "directory", "target"],
  content: ["contents", "text", "body", "data", "query", "filetext"],
  old_text: ["old", "oldstring", "oldstr", "search", "find"],
  new_text: ["new", "newstring", "newstr", "replace", "replacement"],
  from: ["source", "src", "sourcepath", "oldpath", "path"],
  to: ["destination", "dest", "dst", "target", "destinationpath", "newpath", "recipient", "recipients"],
  command: ["cmd", "script"],
  timeout_seconds: ["timeout"],
  background: ["runinbackground"],
  name: ["pattern", "glob"],
  url: ["link", "href", "uri", "address"],
  query: ["q", "search", "text"],
  text: ["content", "message", "fact"],
  body: ["content", "text", "message"],
  task: ["prompt", "description"],
};

/** The arguments under their proper names, checked. One that the action does not know is an error. */
export function readArguments<Input>(action: Action<Input>, given: unknown): Input {
  const schema = action.input;
  const subject = `Wrong arguments for ${action.name}`;
  if (!(action.input instanceof z.ZodObject) || !isRecord(given)) return validate(schema, given, subject);

  const known = Object.keys(action.input.shape);
  const renamed = new Map<string, unknown>();
  for (const [key, value] of Object.entries(given)) {
    const name = known.includes(key)
      ? key
      : properName(
          key,
          known.filter((name) => !(name in given)),
        );
    // Models send null for an optional argument that they mean to leave out.
    if (value !== null) renamed.set(renamed.has(name) ? key : name, value);
  }
  try {
    return validate(schema, Object.fromEntries(renamed), subject);
  } catch (error) {
    throw new Failure(`${(error as Error).message} It takes: ${known.join(", ") || "no arguments"}.`);
  }
}

function properName(key: string, free: string[]): string {
  const plain = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");
  const spelled = free.find((name) => plain(name) === plain(key));
  return spelled ?? free.find((name) => ALIASES[name]?.includes(plain(key))) ?? key;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
