import { expect, test } from "bun:test";
import { identify } from "../../src/host/identity.ts";
import { until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";

const call = (name, input) => ({ calls: [{ name, input }] });

test("a background command outlives its turn and the Stop of a later one, but not Mori", async () => {
  const user = userWith([
    call("run_command", { command: "sleep 300 & echo $! > kept" }),
    "It runs.",
    call("background_commands", {}),
    call("run_command", { command: "sleep 300 & echo $! > stopped; wait" }),
  ]);
  const { api, listen, child, done } = await user.serve();
  const { id } = await api("POST", "/sessions", {});
  const { next } = await listen();
  await api("POST", `/sessions/${id}/messages`, { text: "Run the command that starts the watcher" });
  await next(({ activity }) => activity === "idle");
  await api("POST", `/sessions/${id}/messages`, { text: "Now run the build command" });
  await until(() => user.exists("stopped") && user.read("stopped"));
  expect(user.provider.requests.at(-1).lastText).toContain("1: running");

  await api("POST", `/sessions/${id}/stop`);
  await until(() => !identify(Number(user.read("stopped"))));
  expect(identify(Number(user.read("kept")))).toBeDefined();
  child.kill();
  await done;
  expect(identify(Number(user.read("kept")))).toBeUndefined();
});
