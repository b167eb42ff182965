import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { dispatch } from "../../actions/dispatch.ts";
import { defaultFolder } from "../../actions/paths.ts";
import { createRegistry, toolSpec } from "../../actions/registry.ts";
import { createScope } from "../../actions/scope.ts";
import type { Host } from "../../host/host.ts";
import { VERSION } from "../../host/version.ts";
import { sharedFolders } from "./folders.ts";
import { servedTools } from "./tools.ts";

/** Answers each request with a server and a transport of its own, so that clients share nothing. */
export function createHandler(host: Host, busy: () => boolean): (request: Request) => Promise<Response> {
  const served = servedTools(busy);
  const actions = createRegistry([{ advertised: () => served, all: async () => served }]);
  const options = { capabilities: { tools: {} }, jsonSchemaValidator: new AjvJsonSchemaValidator() };
  const tools = served.map((action): Tool => {
    const { name, description, schema } = toolSpec(action);
    const { title, writes = false } = action;
    const annotations = {
      readOnlyHint: !writes,
      destructiveHint: false,
      idempotentHint: !writes,
      openWorldHint: false,
    };
    return { name, title, description, inputSchema: { ...schema, type: "object" }, annotations };
  });

  async function call({ params }: CallToolRequest, signal: AbortSignal): Promise<CallToolResult> {
    const { name, arguments: input = {} } = params;
    if (!served.some((tool) => tool.name === name))
      throw new McpError(ErrorCode.InvalidParams, `Unknown tool: ${name}`);
    const scope = createScope({ host, actions, caller: "mcp", cwd: defaultFolder(host), folders: sharedFolders(host) });
    const { status, text, images = [] } = await dispatch({ id: crypto.randomUUID(), name, input }, scope, signal);
    const pictures = images.map(({ mime, data }) => ({ type: "image" as const, mimeType: mime, data }));
    return { content: [{ type: "text", text }, ...pictures], isError: status !== "done" };
  }

  return async (request) => {
    const server = new Server({ name: "mori", title: "Mori", version: VERSION }, options);
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, (asked) => call(asked, request.signal));
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    try {
      return await transport.handleRequest(request);
    } finally {
      await server.close();
    }
  };
}
