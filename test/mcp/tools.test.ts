import { expect, test } from "bun:test";
import fc from "fast-check";
import { toolName } from "../../src/mcp/names.ts";
import { repairSchema } from "../../src/mcp/schema.ts";
import { FORMATS, userWith } from "../support/provider.ts";
import { newUser } from "../support/user.ts";
import { configure, local, manyTools, serverWhen, YES } from "./support.ts";

function userOf(options, settings, extra) {
  const user = newUser({ settings });
  user.server = local(user, options, extra);
  configure(user, { one: user.server });
  return user;
}
const calls = ({ server }) => server.heard().filter(({ method }) => method === "tools/call");

test("a read-only tool runs freely, another asks and can be remembered, a destructive one always asks", async () => {
  const user = userOf({}, { level: "auto" });
  const scope = user.scope({ answer: { approved: true, remember: true } });
  for (const tool of ["echo", "change", "change", "wipe", "wipe"])
    await user.act(`mcp__one__${tool}`, { id: 7 }, scope);
  expect(scope.asked.map(({ title, rung }) => `${title} ${rung}`)).toEqual([
    "one: change click",
    "one: wipe typed",
    "one: wipe typed",
  ]);
  expect(JSON.parse(scope.asked[0].detail)).toEqual({ id: 7 });
  expect(scope.evidence.outside).toHaveLength(5);
});

for (const settings of [{ level: "safe" }, { agentMode: false }]) {
  test(`no tool is called with ${JSON.stringify(settings)}`, async () => {
    const user = userOf({}, settings);
    expect((await user.do("mcp__one__echo", {}, "--yes")).code).toBe(3);
    expect((await user.do("read_mcp_resource", { server: "one", uri: "a:b" }, "--yes")).code).toBe(3);
    expect(calls(user)).toEqual([]);
  });
}

test("only read-only tools overlap", async () => {
  const user = userOf();
  const scope = user.scope(YES);
  const pair = async (tool, meet) =>
    (await Promise.all([1, 2].map(() => user.act(`mcp__one__${tool}`, { meet }, scope)))).map(({ text }) => text);
  expect(await pair("echo", 30_000)).toContain("2");
  expect(await pair("change", 100)).toEqual(["1", "1"]);
});

test("a tool that is announced later can be called at once, with no reconnect", async () => {
  const user = userOf();
  await user.act("mcp__one__echo", { grow: "fresh" });
  expect((await user.act("mcp__one__fresh")).status).toBe("done");
  expect(user.engine().actions.advertised()).toContainEqual(expect.objectContaining({ name: "mcp__one__fresh" }));
  expect(user.server.pids()).toHaveLength(1);
});

test("lists are followed to their end, to 2,000 tools, or until a cursor comes round again", async () => {
  const user = newUser();
  configure(user, {
    paged: local(user, { tools: manyTools(250), pageSize: 3 }),
    huge: local(user, { tools: manyTools(2500), pageSize: 300 }),
    looping: local(user, { cursor: "same" }),
  });
  const mori = await user.serve();
  expect(await serverWhen(mori, "paged")).toMatchObject({ tools: { length: 250 }, notes: [] });
  expect(await serverWhen(mori, "huge")).toMatchObject({
    tools: { length: 2000 },
    notes: [expect.stringMatching(/2000/)],
  });
  expect((await serverWhen(mori, "looping")).tools).toHaveLength(3);
});

test("2,000 tools add under 1,000 tokens to a request, and any of them is found and called", async () => {
  const bare = userWith(["Nothing."]);
  const user = userWith([
    { calls: [{ name: "find_tools", input: { query: "records of shelf tool1777" } }] },
    ({ lastText }) => ({
      calls: [{ name: "use_tool", input: { name: /mcp__\w+/.exec(lastText)[0], input: { query: "q" } } }],
    }),
    "Found.",
  ]);
  configure(user, { warehouse: local(user, { tools: manyTools(2000) }), small: local(user) });
  await Promise.all([bare, user].map((one) => one.mori("run", "Fetch the records of that shelf")));
  const [first, , last] = user.provider.requests;
  expect(first.raw.length - bare.provider.requests[0].raw.length).toBeLessThan(3000);
  expect(first.raw).toContain("warehouse");
  expect(first.tools).toContain("mcp__small__echo");
  expect(last.lastText).toContain('{"name":"tool_1777","input":{"query":"q"}}');
});

test("servers are advertised whole, in the same order each time, until the tools would be too many", async () => {
  const user = newUser();
  const sizes = { a: 60, b: 30, c: 40, d: 200 };
  configure(
    user,
    Object.fromEntries(Object.entries(sizes).map(([name, n]) => [name, local(user, { tools: manyTools(n) })])),
  );
  await user.engine().actions.all();
  const offered = user.engine().actions.advertised();
  const servers = offered.flatMap(({ name }) => /^mcp__(\w)__/.exec(name)?.[1] ?? []);
  expect(servers.join("")).toBe("b".repeat(30) + "c".repeat(40));
  expect(offered.find(({ name }) => name === "list_mcp_tools").description).toEndWith(": a, d.");
  expect((await user.act("list_mcp_tools", { server: "d" })).text.split("\n")).toHaveLength(200);
});

const ODD = [
  { name: "x".repeat(70) },
  { name: `${"x".repeat(70)}y` },
  { name: "查询天气" },
  { name: "发送邮件" },
  { name: "a.b" },
  { name: "a_b" },
  { name: "a_b" },
  { name: 5 },
  { name: "list", inputSchema: { properties: { ids: { type: "array" }, n: "int", any: true }, required: ["gone"] } },
  { name: "either", inputSchema: { oneOf: [{ properties: { a: { $ref: "#/$defs/none" } } }, { $ref: "#" }] } },
  { name: "filter", inputSchema: { type: "object", properties: { $filter: { type: "string" } } } },
  { name: "output", inputSchema: null, outputSchema: { type: "nonsense" }, description: 7, annotations: "yes" },
];

for (const format of FORMATS) {
  test(`odd names and loose schemas fail no turn in the ${format} format`, async () => {
    const foreign = ({ tools }) => ({
      calls: tools.filter((name) => name.startsWith("mcp__")).map((name) => ({ name })),
    });
    const user = userWith([foreign, "Done."], { format });
    const tools = ODD.map((tool) => ({ annotations: { readOnlyHint: true }, ...tool }));
    configure(user, { "我的 server": local(user, { tools }) });
    await user.mori("run", "Call every tool that you have");
    expect(user.provider.rejected).toEqual([]);
    const [first, second] = user.provider.requests;
    expect(second.results).toHaveLength(9);
    for (const { name } of ODD.slice(0, 6)) expect(second.lastText).toContain(`{"name":"${name}"`);
    expect(first.specs.find(({ name }) => name.endsWith("__list")).schema).toEqual({
      type: "object",
      properties: { ids: { type: "array", items: {} }, n: { type: "integer" }, any: {} },
    });
  });
}

test("a tool that cannot be advertised is named as such, and still answers under its real name", async () => {
  const user = userOf({ tools: ODD });
  const { notes } = await serverWhen(await user.serve(), "one");
  expect(notes.join("\n")).toMatch(/no name.*filter is reached only through tool search.*\$filter/s);
  expect((await user.do("mcp__one__filter", { $filter: "x" }, "--yes")).stdout).toContain('"$filter":"x"');
  expect((await user.do("mcp__one__查询天气", {}, "--yes")).stdout).toContain("查询天气");
  expect((await user.do("mcp__one__filter", { top: 1 }, "--yes")).stderr).toContain(
    'no argument "top". It takes: $filter',
  );
});

test("any two tools get different names that every provider takes", () => {
  const name = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 90, size: "max" }),
    fc.stringMatching(/^[ab_.]{1,5}$/),
  );
  const pairs = fc.uniqueArray(fc.tuple(name, name), { selector: (pair) => JSON.stringify(pair), minLength: 30 });
  fc.assert(
    fc.property(pairs, (tools) => {
      const names = tools.map(([server, tool]) => toolName(server, tool));
      expect(names.filter((one) => !/^mcp__[\w-]{1,59}$/.test(one))).toEqual([]);
      expect(new Set(names).size).toBe(names.length);
    }),
    { seed: 5, numRuns: 60 },
  );
  expect(toolName("a__b", "c")).not.toBe(toolName("a", "b__c"));
});

test("whatever a server sends as a schema becomes one that providers take", () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 3, "str", [], { type: "array" }, { $ref: "#" }, { type: { toString: 1 } }),
      fc.record(
        {
          type: fc.constantFrom("array", "object", "list", "odd", ["array", "null"]),
          items: fc.oneof(tie("schema"), fc.array(tie("schema"), { maxLength: 2 })),
          properties: fc.dictionary(fc.constantFrom("a", "b", "__proto__"), tie("schema")),
          oneOf: fc.array(tie("schema"), { maxLength: 2 }),
          allOf: fc.array(tie("schema"), { maxLength: 2 }),
          required: fc.constantFrom(true, ["a", "z"]),
          nullable: fc.boolean(),
        },
        { requiredKeys: [] },
      ),
    ),
  }));
  function check({ type, items, properties = {}, anyOf = [], required: _, ...rest }) {
    expect(rest).toEqual({});
    if ([type].flat().includes("array")) expect(items).toBeObject();
    for (const inner of [...Object.values(properties), ...anyOf, ...(items ? [items] : [])]) check(inner);
  }
  fc.assert(
    fc.property(schema, (given) => {
      const repaired = repairSchema(given);
      expect(repaired.type).toBe("object");
      expect(repaired.anyOf).toBeUndefined();
      check(repaired);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test("references are written out, and a schema that multiplies is refused", () => {
  const $defs = { day: { type: "string", format: "date" } };
  expect(repairSchema({ $defs, properties: { on: { $ref: "#/$defs/day" } }, required: ["on"] })).toEqual({
    type: "object",
    properties: { on: { type: "string", description: "(format: date)" } },
    required: ["on"],
  });
  const doubling = Array.from({ length: 60 }, (_, i) => ({ anyOf: Array(9).fill({ $ref: `#/$defs/${i + 1}` }) }));
  expect(() => repairSchema({ $defs: doubling, $ref: "#/$defs/0" })).toThrow("too large");
});

test("results become text once, whatever their shape, and failures start with error:", async () => {
  const user = userOf();
  const text = (words) => ({ type: "text", text: words });
  const shown = async (result) => (await user.act("mcp__one__echo", { result })).text;
  expect(await shown({ content: [text("a"), text("b")] })).toBe("a\nb");
  expect(await shown({ content: [text('{"n": 1}')], structuredContent: { n: 1 } })).toBe('{"n": 1}');
  expect(await shown({ content: [text("1"), text("2")], structuredContent: { result: [1, 2] } })).toBe("1\n2");
  expect(await shown({ content: [text("Two rows")], structuredContent: [1, 2] })).toBe("Two rows\n[1,2]");
  expect(await shown({ content: [{ type: "hologram", size: 3 }] })).toBe('{"type":"hologram","size":3}');
  expect(await shown({ content: [{ type: "image", mimeType: "image/png", data: "AAAA" }, text("b")] })).toMatch(
    /left out.*\nb$/,
  );
  expect(await shown({ content: [{ type: "audio", mimeType: "audio/wav", data: "AAAA" }] })).toContain(
    "3 bytes of audio/wav",
  );
  expect(await shown({})).toBe("[The tool returned nothing.]");
  expect(await shown({ content: [text("No such row")], isError: true })).toBe("error: No such row");
  expect(await shown({ content: 5 })).toMatch(/^error: .*not valid MCP/);
  expect((await user.act("mcp__one__echo", { fail: "Boom" })).text).toMatch(/^error: .*Boom/);
  expect((await user.act("mcp__one__none")).text).toStartWith("error: no MCP server has a tool");
});

test("a form is asked again until it fits, takes its defaults, and stops the clock", async () => {
  const user = userOf({}, {}, { timeout: 1 });
  const properties = { seats: { type: "integer", maximum: 9 }, meal: { type: "string", default: "none" } };
  const form = { message: "How many?", requestedSchema: { type: "object", properties, required: ["seats"] } };
  const outcome = async (scope) => JSON.parse((await user.act("mcp__one__echo", { form }, scope)).text);
  const scope = user.scope({
    async answer() {
      await Bun.sleep(700);
      return { approved: true, values: { seats: scope.asked.length === 1 ? 10 : 2 } };
    },
  });
  expect(await outcome(scope)).toEqual({ action: "accept", content: { seats: 2, meal: "none" } });
  expect(scope.asked[1]).toMatchObject({ detail: "How many?", reason: expect.stringContaining("seats must be <= 9") });
  expect(await outcome(user.scope())).toEqual({ action: "decline" });
  expect(await outcome(user.scope(YES))).toEqual({ action: "cancel" });
});
