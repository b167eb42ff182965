import * as z from "zod";
import type { Action } from "./action.ts";

/** Where actions come from: the built-in lists, the agent's own, the connected MCP servers. */
export interface Source {
  /** Those that every request shows to the model. */
  advertised(): Action[];
  /** Loads or connects whatever it takes, so it is called only when needed. */
  all(): Promise<Action[]>;
  /** For a source that can find one action more cheaply than by listing all. */
  find?(name: string): Promise<Action | undefined>;
}

export interface Registry extends Required<Source> {
  add(source: Source): void;
}

export function createRegistry(sources: Source[]): Registry {
  const advertised = (): Action[] => sources.flatMap((source) => source.advertised());
  return {
    add: (source) => void sources.push(source),
    advertised,
    all: async () => (await Promise.all(sources.map((source) => source.all()))).flat(),
    async find(name) {
      const named = (action: Action): boolean => action.name === name;
      let action = advertised().find(named);
      for (const source of sources) action ??= source.find ? await source.find(name) : (await source.all()).find(named);
      return action;
    },
  };
}

/** An action as a model or an MCP client is told of it. */
export interface ToolSpec {
  name: string;
  description: string;
  schema: Record<string, unknown>;
}

/** The build fills this in for the actions of every request, since deriving them would be a tenth of each start. */
declare const BUILT_SCHEMAS: Record<string, ToolSpec["schema"]> | undefined;
const built = new Map(Object.entries(typeof BUILT_SCHEMAS === "undefined" ? {} : BUILT_SCHEMAS));

export function toolSpec({ name, description, input, jsonSchema = built.get(name) }: Action): ToolSpec {
  if (jsonSchema) return { name, description, schema: jsonSchema };
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: "input",
    // These bounds say nothing to a model and would be paid for in every request.
    override({ jsonSchema: node }) {
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.additionalProperties === false) delete node.additionalProperties;
      if (node.minLength === 1) delete node.minLength;
    },
  });
  return { name, description, schema };
}
