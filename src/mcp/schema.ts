// One loose schema makes a provider refuse the whole request, so each is rebuilt from keywords that all of them take.
import { Failure } from "../host/failure.ts";
import { isRecord } from "./config.ts";

type Schema = Record<string, unknown>;

const MOST_NODES = 2000;
const MOST_DEPTH = 20;

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
/** What schemas written by hand in Python call them. */
const SLIPS = new Map(
  Object.entries({ str: "string", float: "number", int: "integer", bool: "boolean", list: "array", dict: "object" }),
);
const NUMBERS = "minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems".split(" ");

/** Throws a `Failure` for a schema that cannot be mended. */
export function repairSchema(root: unknown): Schema {
  let nodes = 0;

  /** `open` holds the schemas being expanded, which ends a recursive reference. */
  function repair(given: unknown, open: unknown[]): Schema {
    if (++nodes > MOST_NODES || open.length > MOST_DEPTH) throw new Failure("its schema is too large or too deep");
    if (typeof given === "string") return repair({ type: given }, open);
    if (!isRecord(given) || open.includes(given)) return {};
    const inner = (schema: unknown): Schema => repair(schema, [...open, given]);
    const parts = [...(typeof given.$ref === "string" ? [resolve(root, given.$ref)] : []), ...listOf(given.allOf)];
    const options = [...listOf(given.anyOf), ...listOf(given.oneOf)];
    const schema = merge([...parts.map(inner), { ...scalars(given), ...children(given, inner) }]);
    if (options.length > 0) schema.anyOf = options.map(inner);

    if ([schema.type].flat().includes("array")) schema.items ??= {};
    if ([schema.type].flat().includes("object")) schema.properties ??= {};
    return schema;
  }

  const repaired = repair(root, []);
  // The root must be a plain object, so its alternatives become optional properties.
  const { properties = {} } = merge([...alternatives(repaired), repaired]);
  const required = listOf(repaired.required).filter((name) => Object.hasOwn(properties as Schema, name as string));
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}

function scalars(given: Schema): Schema {
  const schema: Schema = {};
  const named = [given.type].flat().flatMap((type) => (typeof type === "string" ? type.toLowerCase() : []));
  const types = [...new Set(named.map((type) => SLIPS.get(type) ?? type))].filter((type) => TYPES.includes(type));
  if (types.length > 0) schema.type = types.length === 1 ? types[0] : types;
  // Providers differ on which formats and regular expressions they compile, and the model can read them in words.
  const notes = ["format", "pattern"].filter((key) => typeof given[key] === "string");
  const description = [given.description, ...notes.map((key) => `(${key}: ${given[key]})`)]
    .filter((part) => typeof part === "string")
    .join(" ");
  if (description) schema.description = description.toWellFormed();
  const choices = "const" in given ? [given.const] : listOf(given.enum);
  if (choices.length > 0) schema.enum = choices;
  if (given.default !== undefined && given.default !== null) schema.default = given.default;
  for (const key of NUMBERS) if (typeof given[key] === "number") schema[key] = given[key];
  return schema;
}

function children(given: Schema, inner: (schema: unknown) => Schema): Schema {
  const schema: Schema = {};
  const tuple = [...listOf(given.prefixItems), ...listOf(given.items)];
  if (tuple.length > 0) schema.items = { anyOf: tuple.map(inner) };
  else if (given.items) schema.items = inner(given.items);
  if (isRecord(given.properties)) {
    const odd = Object.keys(given.properties).find((name) => !/^[\w.-]{1,64}$/.test(name));
    if (odd !== undefined) throw new Failure(`providers refuse the name of its argument "${odd}"`);
    schema.properties = Object.fromEntries(Object.entries(given.properties).map(([name, own]) => [name, inner(own)]));
  }
  const required = listOf(given.required).filter((name) => typeof name === "string");
  if (required.length > 0) schema.required = required;
  if (isRecord(given.additionalProperties)) schema.additionalProperties = inner(given.additionalProperties);
  return schema;
}

function merge(schemas: Schema[]): Schema {
  const merged: Schema = Object.assign({}, ...schemas);
  if (merged.properties)
    merged.properties = Object.fromEntries(
      schemas.flatMap(({ properties = {} }) => Object.entries(properties as Schema)),
    );
  if (merged.required) merged.required = [...new Set(schemas.flatMap(({ required }) => listOf(required)))];
  return merged;
}

function alternatives({ anyOf }: Schema): Schema[] {
  return (listOf(anyOf) as Schema[]).flatMap((option) => [option, ...alternatives(option)]);
}

/** A reference to anywhere but this schema leads to nothing, and is never fetched. */
function resolve(root: unknown, reference: string): unknown {
  const [start, ...keys] = reference.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return keys.reduce((node, key) => (node as Schema | undefined)?.[key], start === "#" ? root : undefined);
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The names of all the arguments that a tool takes, or `undefined` when its schema leaves them open. */
export function argumentNames(schema: unknown): string[] | undefined {
  if (!isRecord(schema) || !isRecord(schema.properties)) return undefined;
  const opens = ["additionalProperties", "patternProperties", "$ref", "allOf", "anyOf", "oneOf", "if"];
  const names = Object.keys(schema.properties);
  const open = opens.some((key) => schema[key]) || (names.length === 0 && schema.additionalProperties !== false);
  return open ? undefined : names;
}
