import type { z } from "zod";
import type { Agent } from "../agent/agent.ts";
import type { Access } from "./access.ts";
import type { EventStream } from "./stream.ts";

/** The running server, as routes see it. */
export interface Server {
  agent: Agent;
  access: Access;
  stream: EventStream;
  port: number;
}

type Params<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & Params<Rest>
  : unknown;

/** One API route. The router and the OpenAPI description both derive from it. */
export interface Route<Path extends string = string, Body = unknown, Query = unknown> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under `/api`, with parameters in braces. */
  path: Path;
  summary: string;
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query>;
  /** The body is a file's bytes, to be read from `request`, and may be larger than JSON. */
  upload?: boolean;
  /** What it returns is sent as JSON, unless it is a `Response`. A thrown `Failure` becomes a 4xx. */
  handle(context: Server & { params: Params<Path>; body: Body; query: Query; request: Request }): unknown;
}

export function route<const Path extends string, Body, Query>(declared: Route<Path, Body, Query>): Route {
  return declared as Route;
}
