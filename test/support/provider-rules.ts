// What the scripted provider demands in every format, and the pieces that its formats share.
export class Refusal extends Error {}

export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}

export function checkRequest({ body, specs, tools, messages }) {
  demand(body.stream === true, "The scripted provider only streams.");
  demand(specs.length <= 128, `Invalid 'tools': array too long. Expected at most 128, got ${specs.length}.`);
  demand(new Set(tools).size === tools.length, "tools: Tool names must be unique.");
  for (const { name, schema } of specs) {
    demand(isName(name), `tools: the name "${name}" does not match ^[a-zA-Z0-9_-]{1,64}$`);
    if (!schema) continue;
    const plain = schema.type === "object" && !schema.oneOf && !schema.anyOf && !schema.allOf;
    demand(plain, `tools.${name}: the schema must be an object, without oneOf, allOf or anyOf at the top level`);
  }

  demand(messages[0]?.role === "user", "messages: the first message must use the user role");
  demand(messages.at(-1).role !== "assistant", "messages: the conversation must end with a user message");
  const [open, seen] = [new Set(), new Set()];
  const allAnswered = () => demand(open.size === 0, `messages: no result directly follows the calls ${[...open]}`);
  for (const { role, text, images, calls = [], call } of messages) {
    if (role === "tool") {
      demand(open.delete(call), `messages: the result for ${call} answers no call of the previous message`);
      continue;
    }
    allAnswered();
    if (role === "user") demand(text.trim() || images.length > 0, "messages: a user message must not be empty");
    for (const { id, name, json } of calls) {
      demand(isName(id) && !seen.has(id), `messages: the call id "${id}" is malformed or not unique`);
      demand(isName(name), `messages: the called name "${name}" does not match ^[a-zA-Z0-9_-]{1,64}$`);
      demand(isObject(json), `messages: the arguments of ${id} must be a JSON object`);
      open.add(id);
      seen.add(id);
    }
  }
  allAnswered();
}

const isName = (name) => /^[\w-]{1,64}$/.test(name ?? "");

function isObject(json) {
  try {
    return JSON.parse(json).constructor === Object;
  } catch {
    return false;
  }
}

/** A string streams in two halves, so that every test joins fragments. */
export function chunks(content) {
  if (typeof content !== "string") return content;
  const letters = [...content];
  const half = Math.ceil(letters.length / 2);
  return [letters.slice(0, half).join(""), letters.slice(half).join("")].filter(Boolean);
}

/** The text and the pictures of a message's content, in any of the formats. */
export function contentOf(content) {
  const parts = typeof content === "string" ? [{ text: content }] : (content ?? []);
  return {
    text: parts.flatMap(({ text }) => text ?? []).join("\n\n"),
    images: parts.flatMap(({ source, image_url: url }) => {
      if (source) return { mime: source.media_type, data: source.data };
      const [, mime, data] = /^data:(.*?);base64,(.*)$/.exec(url?.url ?? url) ?? [];
      return data ? { mime, data } : [];
    }),
  };
}
