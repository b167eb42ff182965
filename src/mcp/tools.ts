import * as z from "zod";
import type { Action } from "../actions/action.ts";
import { explain, Failure } from "../host/failure.ts";
import type { Connection } from "./connection.ts";
import { foreignPlan } from "./foreign.ts";
import { toolName } from "./names.ts";
import { ToolResult, toolOutcome } from "./results.ts";
import { argumentNames, repairSchema } from "./schema.ts";

const LONGEST_DESCRIPTION = 4000;

const Arguments = z.record(z.string(), z.unknown());
const fields = Arguments.default({}).catch({});
const words = z.string().default("").catch("");

export const Tool = z.object({
  name: z.string().min(1),
  title: words,
  description: words,
  inputSchema: fields,
  annotations: fields,
  execution: fields,
});

export interface ForeignTool extends Action<Record<string, unknown>> {
  /** The server's name for it. */
  own: string;
  /** Why a provider would refuse its schema. Such a tool is never advertised, and still found and called. */
  flaw?: string;
}

export function foreignTool(connection: Connection, tool: z.infer<typeof Tool>): ForeignTool {
  const { name: own, title, description, inputSchema, annotations, execution } = tool;
  const server = connection.name;
  const name = toolName(server, own);
  const known = argumentNames(inputSchema);
  // The protocol gives destructiveHint no meaning beside readOnlyHint, and some libraries set it on every tool.
  const hint =
    annotations.readOnlyHint === true ? "read-only" : annotations.destructiveHint === true ? "destructive" : "none";
  const said = [!name.endsWith(`__${own}`) && `${own}:`, description || title].filter(Boolean).join(" ");
  // Of a large catalog, few schemas are ever looked at.
  let repaired: ReturnType<typeof advertisable> | undefined;
  return {
    name,
    own,
    description: `[${server}] ${said}`.slice(0, LONGEST_DESCRIPTION).trim().toWellFormed(),
    input: Arguments,
    get jsonSchema() {
      repaired ??= advertisable(inputSchema);
      return repaired.jsonSchema;
    },
    get flaw() {
      repaired ??= advertisable(inputSchema);
      return repaired.flaw;
    },
    plan(input, scope) {
      // Many servers drop an argument that they do not know, and do something other than what was meant.
      const unknown = known && Object.keys(input).find((key) => !known.includes(key));
      if (unknown)
        throw new Failure(
          `error: ${name} has no argument "${unknown}". It takes: ${known.join(", ") || "no arguments"}.`,
        );
      const request = { method: "tools/call", params: { name: own, arguments: input } } as const;
      return foreignPlan(
        {
          connection,
          tool: name,
          hint,
          summary: `${server}: ${own}`,
          preview: hint === "read-only" ? undefined : JSON.stringify(input, null, 2),
          run: async (caller) =>
            toolOutcome(await connection.request(request, ToolResult, caller, execution.taskSupport === "required")),
        },
        scope,
      );
    },
  };
}

function advertisable(schema: Record<string, unknown>): Pick<ForeignTool, "jsonSchema" | "flaw"> {
  try {
    return { jsonSchema: repairSchema(schema) };
  } catch (error) {
    return { jsonSchema: schema, flaw: explain(error) };
  }
}
