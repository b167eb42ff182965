import * as z from "zod";
import { Failure } from "../host/failure.ts";
import type { Connection } from "./connection.ts";
import { errorText } from "./foreign.ts";
import type { Link } from "./link.ts";
import { Block, readBlocks } from "./results.ts";

const Listed = z.object({
  name: z.string().min(1),
  description: z.string().catch(""),
  arguments: z.array(z.object({ name: z.string(), required: z.boolean().catch(false) })).catch([]),
});
type Listed = z.infer<typeof Listed>;

const Filled = z.looseObject({ messages: z.array(z.looseObject({ role: z.string(), content: Block })) });

/** A server's prompt, in the shape of a slash command. */
export interface Prompt {
  name: string;
  usage: string;
  description: string;
  run(argument: string): Promise<{ prompt: string } | { text: string; failed: true }>;
}

export async function readPrompts(connection: Connection, link: Link): Promise<Prompt[]> {
  const { items } = await link.list("prompts/list", "prompts");
  return items.flatMap((item) => Listed.safeParse(item).data ?? []).map((listed) => prompt(connection, listed));
}

function prompt(connection: Connection, listed: Listed): Prompt {
  const name = `${connection.name}:${listed.name}`.replace(/\s+/g, "-");
  const usage = listed.arguments.map(({ name, required }) => (required ? name : `[${name}]`)).join(" ");
  return {
    name,
    usage,
    description: `[${connection.name}] ${listed.description}`.trim(),
    async run(argument) {
      try {
        const params = { name: listed.name, arguments: readWords(argument, listed, `/${name} ${usage}`.trim()) };
        const { messages } = await connection.request({ method: "prompts/get", params }, Filled);
        const texts = messages.map(async ({ role, content }) => {
          const { text, images } = await readBlocks([content]);
          if (images) return "[The prompt's picture was left out.]";
          return role === "user" ? text : `[${role}] ${text}`;
        });
        return { prompt: (await Promise.all(texts)).join("\n\n") };
      } catch (error) {
        return { text: errorText(connection, error), failed: true };
      }
    },
  };
}

/** `name=value` names an argument. Other words fill the rest in order, and the last takes all that is left. */
function readWords(text: string, { arguments: wanted }: Listed, usage: string): Record<string, string> {
  const values = new Map<string, string>();
  const unquoted = (word: string): string => word.replace(/^["“]([^"”]*)["”]$/, "$1");
  let rest = text
    .replace(/(?<!\S)([\w-]+)=(["“][^"”]*["”]|\S*)/g, (whole, key: string, value: string) => {
      if (!wanted.some(({ name }) => name === key)) return whole;
      values.set(key, unquoted(value));
      return "";
    })
    .trim();
  const open = wanted.filter(({ name }) => !values.has(name));
  for (const argument of open) {
    const [word = ""] = argument === open.at(-1) ? [rest] : (/^(["“][^"”]*["”]|\S*)/.exec(rest) ?? []);
    if (word) values.set(argument.name, unquoted(word));
    else if (argument.required) throw new Failure(`"${argument.name}" is missing. Write ${usage}`);
    rest = rest.slice(word.length).trim();
  }
  if (rest) throw new Failure(`The prompt has no use for "${rest}". Write ${usage}`);
  return Object.fromEntries(values);
}
