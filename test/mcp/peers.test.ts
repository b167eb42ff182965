// Mori as the client of servers that others wrote.
import { expect, test } from "bun:test";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { until } from "../support/cleanup.ts";
import { FORMATS, userWith } from "../support/provider.ts";
import { DENO, newUser } from "../support/user.ts";
import { BUN, configure, EVERYTHING, everythingOver, listen, peer, serverWhen, YES } from "./support.ts";

const SUM = ["mcp__all__get-sum", { a: 2, b: 3 }];
const ANSWER = { code: 0, stdout: "The sum of 2 and 3 is 5.\n" };

for (const transport of ["stdio", "streamableHttp", "sse"]) {
  test(`the reference server answers over ${transport}, also under Deno`, async () => {
    const config = transport === "stdio" ? EVERYTHING : { url: (await everythingOver(transport)).url };
    for (const user of [newUser(), newUser({ command: DENO })]) {
      configure(user, { all: config });
      expect(await user.do(...SUM)).toMatchObject(ANSWER);
    }
  });
}

for (const transport of ["streamableHttp", "sse"]) {
  test(`a restarted server is reached again over ${transport}`, async () => {
    const { url, port, stop } = await everythingOver(transport);
    const user = newUser();
    configure(user, { all: { url } });
    expect((await user.act(...SUM)).status).toBe("done");
    await stop();
    expect((await user.act(...SUM)).text).toStartWith('error: MCP server "all"');
    await everythingOver(transport, port);
    expect((await user.act(...SUM)).text).toContain("is 5");
  });
}

test("the filesystem server reads freely, and writes only with a typed approval", async () => {
  const user = newUser();
  configure(user, { files: { command: BUN, args: [peer("server-filesystem"), user.cwd] } });
  const read = await user.do("mcp__files__read_text_file", { path: user.write("a.txt", "héllo") });
  expect(read).toMatchObject({ code: 0, stdout: "héllo\n" });

  const write = ["mcp__files__write_file", { path: user.path("b.txt"), content: "new" }];
  expect((await user.do(...write)).code).toBe(3);
  expect(user.exists("b.txt")).toBe(false);
  expect((await user.do(...write, "--yes")).code).toBe(0);
  expect(user.read("b.txt")).toBe("new");
});

test("a server built on the newer SDK works", async () => {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "newer", version: "1" });
    const declared = { inputSchema: z.object({ n: z.number() }), annotations: { readOnlyHint: true } };
    server.registerTool("double", declared, ({ n }) => ({ content: [], structuredContent: { twice: 2 * n } }));
    return server;
  });
  const user = newUser();
  configure(user, { newer: { url: `${listen((request) => handler.fetch(request)).url}mcp` } });
  expect(await user.do("mcp__newer__double", { n: 21 })).toMatchObject({ code: 0, stdout: '{"twice":42}\n' });
});

for (const format of FORMATS) {
  test(`a tool's picture reaches the model as a picture in the ${format} format`, async () => {
    const user = userWith([{ calls: [{ name: "mcp__all__get-tiny-image" }] }, "A logo."], { format });
    configure(user, { all: EVERYTHING });
    expect((await user.mori("run", "Fetch the tiny image with the tool")).code).toBe(0);
    const [first, second] = user.provider.requests;
    expect(first.specs.find(({ name }) => name === "mcp__all__echo").description).toStartWith("[all] ");
    const images = second.messages.flatMap(({ images }) => images ?? []);
    expect(images).toEqual([{ mime: "image/png", data: expect.stringMatching(/^iVBOR/) }]);
    expect(second.lastText).not.toContain("iVBOR");
  });
}

test("resources are listed and read, and results of every kind become text", async () => {
  const user = newUser();
  configure(user, { all: EVERYTHING });
  const text = async (...call) => (await user.act(call[0], call[1], user.scope(YES))).text;
  const listed = (await text("list_mcp_resources", { server: "all" })).split("\n").map((line) => JSON.parse(line));
  expect(listed.some(({ uriTemplate }) => uriTemplate)).toBe(true);
  const { uri } = listed[0];
  expect(await text("read_mcp_resource", { server: "all", uri })).toStartWith(`[Resource ${uri}]\n# `);
  expect(await text("read_mcp_resource", { server: "all", uri: "demo://resource/dynamic/blob/1" })).toContain(
    "Resource 1",
  );
  expect(await text("read_mcp_resource", { server: "all", uri: "demo://none" })).toStartWith("error: ");
  expect(await text("mcp__all__get-resource-reference")).toMatch(/\[Resource demo:\S+\]\nResource 1/);
  expect(await text("mcp__all__get-resource-links", { count: 1 })).toContain("read_mcp_resource");
  expect(JSON.parse(await text("mcp__all__get-structured-content", { location: "Chicago" }))).toHaveProperty(
    "humidity",
  );
  expect(await text("mcp__all__simulate-research-query", { topic: "moss" })).toContain("moss");
});

test("prompts are slash commands, and a form reaches the person in the middle of a turn", async () => {
  const user = userWith([{ calls: [{ name: "mcp__all__trigger-elicitation-request" }] }, "Thanks."], {
    settings: { smartRouting: false },
  });
  configure(user, { all: EVERYTHING });
  const mori = await user.serve();
  await serverWhen(mori, "all");
  expect(await mori.api("GET", "/commands")).toContainEqual(
    expect.objectContaining({ name: "all:args-prompt", usage: "city [state]" }),
  );
  const { id } = await mori.api("POST", "/sessions", {});
  const say = (text) => mori.api("POST", `/sessions/${id}/messages`, { text, wait: true });
  expect((await say("/all:args-prompt")).ending.status).toBe("failed");

  const done = say('/all:args-prompt "San José" state=CA');
  const next = (kind) => until(async () => (await mori.api("GET", "/questions")).find((one) => one.kind === kind));
  await mori.api("POST", `/questions/${(await next("approval")).id}`, { approved: true });
  await mori.api("POST", `/questions/${(await next("form")).id}`, { approved: true, values: { name: "Moss" } });
  expect((await done).ending.status).toBe("done");
  expect(user.provider.requests[0].lastText).toContain("San José, CA");
  expect(user.provider.requests[1].lastText).toContain("Moss");
});
