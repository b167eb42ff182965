import { expect, test } from "bun:test";
import { routes } from "../../src/server/routes/index.ts";
import { until } from "../support/cleanup.ts";
import { call } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";

async function served(script) {
  const user = userWith(script);
  const mori = await user.serve();
  const path = `/sessions/${(await mori.api("POST", "/sessions")).id}`;
  return { user, ...mori, path, say: (text, wait = true) => mori.api("POST", `${path}/messages`, { text, wait }) };
}

test("a message runs a turn on the Desktop, with an approval answered over the API", async () => {
  const { user, api, listen, say, path } = await served([call("delete_file", { path: "a.txt" }), "I deleted a.txt."]);
  user.write("a.txt", "x");
  const { next } = await listen();
  await say("Remove it", false);
  const { question } = await next(({ type }) => type === "question");
  expect(await say("yes", false)).toMatchObject({ as: "steering" });
  expect([(await api("GET", path)).questions, user.exists("a.txt")]).toEqual([[question], true]);

  await api("POST", `/questions/${question.id}`, { approved: true });
  expect((await next(({ entry }) => entry?.kind === "end")).entry).toMatchObject({
    status: "done",
    verdict: expect.stringContaining("1/1"),
  });
  expect(user.exists("a.txt")).toBe(false);
});

test("the description has every route", async () => {
  const { paths } = await (await served([])).api("GET", "/openapi.json");
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(described.sort()).toEqual(
    ["GET /api/health", ...routes.map(({ method, path }) => `${method} /api${path}`)].sort(),
  );
  expect(paths["/api/sessions/{id}/messages"].post.requestBody.content["application/json"].schema.required).toEqual([
    "text",
  ]);
});

test("a stream that resumes misses and doubles nothing; one that cannot is told to reset", async () => {
  const { listen, say } = await served(() => ({ text: ["One ", "two ", "three."] }));
  const whole = await listen();
  await say("Do it");
  await whole.next(({ activity }) => activity === "idle");
  const resumed = await listen(`?after=${whole.events[2].eventId}`);
  await say("Again please");
  await until(() =>
    [whole, resumed].every(({ events }) => events.filter(({ activity }) => activity === "idle").length === 2),
  );
  expect(resumed.events).toEqual(whole.events.slice(3));
  expect((await (await listen("?after=earlier.7")).next(() => true)).type).toBe("reset");
});

test("a conversation that is fetched mid-reply has the text so far", async () => {
  const { api, listen, say, path } = await served([{ text: "So far", hang: true }]);
  const { next } = await listen();
  await say("Do it", false);
  await next(({ type }) => type === "delta");
  expect(await api("GET", path)).toMatchObject({ activity: "running", live: { text: "So far" } });
  await api("POST", `${path}/stop`);
  expect(await api("GET", path)).toMatchObject({ activity: "idle", live: { text: "" } });
});

test("search, paging, export, rewind and delete", async () => {
  const { user, api, request, say, path } = await served(["Herons wade.", "会議は火曜日です。", "Again."]);
  await say("Speak of wading birds");
  await say("Now the meeting");
  const found = async (q) => (await api("GET", `/search?q=${encodeURIComponent(q)}`)).map(({ excerpt }) => excerpt);
  expect([await found("hero"), await found("火曜"), await found('" OR *')]).toEqual([
    ["Herons wade."],
    ["会議は火曜日です。"],
    [],
  ]);
  expect(await (await request("GET", `${path}/export`)).text()).toMatch(
    /^# Speak of wading birds\n.*## You.*Herons wade/s,
  );

  const { entries, more } = await api("GET", `${path}?limit=4`);
  expect([entries[0].text, more]).toEqual(["Now the meeting", true]);
  await api("POST", `${path}/rewind`, { from: entries[0].id });
  await say("Try another");
  expect(user.provider.requests[2].raw).not.toContain("Now the meeting");
  await api("DELETE", path);
  expect([await found("hero"), (await request("GET", path)).status]).toEqual([[], 404]);
});

test("a bad request gets a line that names the cause", async () => {
  const { request, path } = await served([]);
  const complaint = async (...args) => {
    const response = await request(...args);
    return `${response.status} ${(await response.json()).error}`;
  };
  expect(await complaint("POST", `${path}/messages`, {})).toMatch(/^400 .*"text" is required/);
  expect(await complaint("POST", `${path}/messages`, { text: " " })).toMatch(/^400 .*empty/);
  expect(await complaint("POST", `${path}/messages`, undefined, { body: "{" })).toMatch(/^400 .*not valid JSON/);
  expect(await complaint("POST", "/sessions/absent/messages", { text: "x" })).toMatch(/^404 .*no conversation/);
  expect(await complaint("PATCH", "/settings", { stage: "huge" })).toMatch(/^400 .*"stage"/);
});
