import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { createMasks } from "../../src/host/masks.ts";
import { openSecrets } from "../../src/host/secrets.ts";
import { KEY, userWith } from "../support/provider.ts";
import { newUser } from "../support/user.ts";

function fakeKeychain() {
  const entries = new Map();
  const keychain = {
    entries,
    reads: 0,
    get: async (name) => ++keychain.reads && (entries.get(name) ?? null),
    set: async (name, value) => void entries.set(name, value),
    delete: async (name) => entries.delete(name),
  };
  return keychain;
}

test("with a keychain, no secret is on disk, and the keychain is not touched until one is needed", async () => {
  const [{ data }, keychain] = [newUser(), fakeKeychain()];
  const first = openSecrets(data, {}, keychain);
  await first.load();
  await first.set("A_API_KEY", "first-value");
  expect(fs.readFileSync(join(data, "secrets.json"), "utf8")).not.toContain("first-value");

  const second = openSecrets(data, {}, keychain);
  expect([second.source("A_API_KEY"), await second.get("B_API_KEY"), keychain.reads]).toEqual(["stored", undefined, 0]);
  await second.load();
  expect(second.mask("first-value")).toBe("[hidden secret A_API_KEY]");
  await first.set("A_API_KEY", "second-value");
  expect(await second.get("A_API_KEY")).toBe("second-value");
  await second.set("A_API_KEY", undefined);
  expect([keychain.entries.size, first.source("A_API_KEY")]).toEqual([0, undefined]);
});

test("when the keychain refuses, a secret goes to a file that only the user can read", async () => {
  const [{ data }, keychain] = [newUser(), fakeKeychain()];
  await openSecrets(data, {}, keychain).set("OLD_API_KEY", "in-the-keychain");
  keychain.get = keychain.set = () => Promise.reject(new Error("locked"));
  const secrets = openSecrets(data, {}, keychain);
  await secrets.set("A_API_KEY", "some-value");
  await secrets.load();
  expect(fs.statSync(join(data, "secrets.json")).mode & 0o777).toBe(0o600);
  expect(secrets.stored()).toEqual({ OLD_API_KEY: "keychain", A_API_KEY: "file" });
  expect(secrets.get("OLD_API_KEY")).rejects.toThrow("OLD_API_KEY is in the system keychain (locked)");
});

test("the parts and other forms of a secret are masked too", () => {
  const { hide, mask } = createMasks();
  hide("SMTP_URL", "smtps://me%40example.com:p%40ss%2Fword@mail.example.com");
  hide("DISCORD_WEBHOOK_URL", "https://discord.com/api/webhooks/123/hook-token-abc");
  hide("QUOTED", 'a"b\\c/d e&f');
  hide("OAUTH", '{"access_token":"access-abc","scope":"calendar"}');
  hide("SHORT", "ollama");
  const forms = ["p@ss/word", "p%40ss%2Fword", "hook-token-abc", 'a\\"b\\\\c\\/d e&f', "a%22b%5Cc%2Fd%20e%26f"];
  for (const form of [...forms, "access-abc"]) expect(mask(form)).toMatch(/^\[hidden secret \w+\]$/);
  expect(mask("ollama calendar mail.example.com")).toBe("ollama calendar mail.example.com");
});

test("masking leaves signatures, pictures and numbers whole", () => {
  const { hide, maskAll } = createMasks();
  hide("PIN", "12345678");
  const kept = { n: 12345678, opaque: { signature: "Ab12345678+/=" }, images: [{ data: "A12345678B" }] };
  expect(maskAll({ ...kept, text: "12345678" })).toEqual({ ...kept, text: "[hidden secret PIN]" });
});

test("however a stream is split, no secret gets through and no other text is lost", () => {
  const { hide, mask, maskStream } = createMasks();
  hide("KEY", "sk-sk-abcdef123");
  const text = fc.array(fc.constantFrom("sk-sk-abcdef123", "sk-sk-abc ", "sk-", "s", " and ")).map((p) => p.join(""));
  const property = fc.property(text, fc.infiniteStream(fc.integer({ min: 1, max: 9 })), (text, sizes) => {
    const stream = maskStream();
    let shown = "";
    for (let rest = text, size = 0; rest; rest = rest.slice(size)) {
      size = sizes.next().value;
      shown += stream.push(rest.slice(0, size));
    }
    // The first few characters of a secret may have gone out before it could be told from other text.
    const plain = (masked) => masked.replace(/[sk-]*\[hidden/g, "[hidden");
    expect(plain(shown + stream.flush())).toBe(plain(mask(text)));
  });
  fc.assert(property, { seed: 8, numRuns: 1000 });
});

test("a mask is never written in a secret's place", async () => {
  const user = newUser({ env: { SOME_API_KEY: "real-value-123" } });
  user.write(".env", "KEY=real-value-123\nPORT=1\n");
  const { stdout } = await user.do("read_file", { path: ".env" });
  expect(stdout).toContain("KEY=[hidden secret SOME_API_KEY]");
  delete user.env.SOME_API_KEY;
  expect((await user.do("write_file", { path: ".env", content: stdout })).stderr).toContain("mask");
  expect((await user.do("run_command", { command: `echo '${stdout}' > .env` }, "--yes")).stderr).toContain("mask");
  expect((await user.do("edit_file", { path: ".env", old_text: "PORT=1", new_text: "PORT=2" })).code).toBe(0);
  expect(user.read(".env")).toBe("KEY=real-value-123\nPORT=2\n");
});

test("planted secrets reach no request, event, reply, export, log, child or database", async () => {
  const planted = ["stored-marker-111", "mcp-marker-222", "mail-marker-333", "token-marker-444", KEY];
  const all = planted.join(" ");
  const user = userWith(
    [
      () => ({
        calls: [
          { name: "read_file", input: { path: "leak.txt" } },
          { name: "read_file", input: { path: join(user.data, "secrets.json") } },
          { name: "search_files", input: { path: user.root, content: "marker" } },
          { name: "edit_file", input: { path: "leak.txt", old_text: "keys", new_text: "secrets" } },
          { name: "run_command", input: { command: "env > env.txt; cat leak.txt" } },
        ],
      }),
      { text: all.match(/.{1,7}/g) },
    ],
    { env: { SMTP_URL: `smtp://me:${planted[2]}@127.0.0.1`, MORI_TOKEN: planted[3] } },
  );
  user.write("leak.txt", `keys ${all}`);
  const { api, request, listen } = await user.serve();
  user.write(join(user.data, "secrets.json"), JSON.stringify({ OTHER_API_KEY: planted[0] }));
  user.write(join(user.data, "mcp-server.json"), JSON.stringify({ enabled: false, token: planted[1] }));
  const { events, next } = await listen();
  const { id } = await api("POST", "/sessions", {});
  const { turn } = await api("POST", `/sessions/${id}/messages`, { text: `Edit the file leak.txt: ${all}` });
  await next(({ entry }) => entry?.kind === "end");

  const paths = [`/sessions/${id}`, `/sessions/${id}/export`, "/sessions", "/activity", `/changes/${turn}`];
  const stores = fs.readdirSync(user.data).filter((name) => /^mori\.(db|log)/.test(name));
  const seen = [
    ...user.provider.requests.map(({ raw }) => raw),
    JSON.stringify(events),
    events.map(({ type, text }) => (type === "delta" ? text : "")).join(""),
    ...(await Promise.all(paths.map(async (path) => (await request("GET", path)).text()))),
    ...stores.map((name) => user.read(join(user.data, name))),
    user.read("env.txt"),
  ].join("\n");
  expect(user.provider.requests[1].lastText).toContain("secrets [hidden secret OTHER_API_KEY]");
  expect(planted.filter((secret) => seen.includes(secret))).toEqual([]);
});
