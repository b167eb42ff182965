// What the conformance suite starts as its client. It only types into `mori do`: the protocol is all Mori's.
const { command, data, calls, oauth } = JSON.parse(process.env.CONFORMANCE_PLAN);
const { client_id: clientId, client_secret: clientSecret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const suite = { url: process.argv.at(-1), oauth: { clientId, clientSecret, ...oauth } };
await Bun.write(`${data}/mcp.json`, JSON.stringify({ mcpServers: { suite } }));
const lines = calls.map(([action, input]) => `${JSON.stringify({ action, input })}\n`).join("");
const mori = Bun.spawn([...command, "do", "--yes", "-"], { stdin: Buffer.from(lines), stdout: "inherit" });
process.exit(await mori.exited);
