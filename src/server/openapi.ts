import * as z from "zod";
import { VERSION } from "../host/version.ts";
import type { Route } from "./route.ts";

const json = (schema: object): object => ({ "application/json": { schema } });
const schemaOf = (type: z.ZodType): z.core.JSONSchema.BaseSchema =>
  z.toJSONSchema(type, { io: "input", unrepresentable: "any" });

export function describeApi(routes: Route[]): object {
  const health = { summary: "Whether the engine is up", security: [], responses: { 200: { description: "It is" } } };
  const paths: Record<string, Record<string, object>> = { "/api/health": { get: health } };
  for (const route of routes) {
    const path = `/api${route.path}`;
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describeRoute(route) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Mori", version: VERSION },
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    paths,
  };
}

function describeRoute({ path, summary, body, query, upload }: Route): object {
  const inPath = Array.from(path.matchAll(/\{(\w+)\}/g), ([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const { properties = {}, required = [] } = query ? schemaOf(query) : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  const content = upload ? { "application/octet-stream": {} } : body && json(schemaOf(body));
  const error = { type: "object", properties: { error: { type: "string" } }, required: ["error"] };
  return {
    summary,
    parameters: [...inPath, ...inQuery],
    requestBody: content && { content },
    responses: {
      200: { description: "Done" },
      default: { description: "The cause and the mend, in one line", content: json(error) },
    },
  };
}
