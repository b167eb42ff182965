import { expect, test } from "bun:test";
import { until } from "../support/cleanup.ts";
import { noLocalServers, userWith } from "../support/provider.ts";
import { buildPage } from "../support/ui.ts";
import { hasDesk, startDesk } from "./desk.ts";

test.skipIf(!hasDesk)("Mori's real window shows the work and the approval, and the model cannot click it", async () => {
  const call = (name, input) => ({ name, toolset: "computer", input });
  const user = userWith(
    [
      { calls: [call("screenshot")] },
      { calls: [call("left_click", { coordinate: [500, 400] })] },
      () => ({ calls: [call("left_click", { coordinate: dialog.at(0.1, 0.75) }), call("screenshot")] }),
      "I clicked it.",
    ],
    { settings: { baseUrls: noLocalServers(), softwareRendering: true } },
  );
  await buildPage();
  const desk = await startDesk(user, { width: 1920, height: 1080 });
  const look = ["-title", "Mail", "-fn", "9x15", "-geometry", "300x70+1600+50"];
  const dialog = await desk.open("Mail", "xmessage", ...look, "-buttons", "Send", "-print", "The draft is ready.");
  const mori = await user.serve();
  // A second start opens a window on the engine that runs.
  user.start([]);
  const window = await desk.find("Mori");
  await until(
    async () => Number(await desk.run("import", "-window", window, "-format", "%k", "info:")) > 100,
    "a page",
  );
  const save = (name) =>
    process.env.MORI_SHOTS &&
    Bun.sleep(3000).then(() => desk.run("import", "-window", "root", `${process.env.MORI_SHOTS}/${name}.png`));

  const { events, next } = await mori.listen();
  await desk.focus(window);
  await desk.run("xdotool", "type", "--delay", "40", "Use the computer to send the draft");
  await desk.run("xdotool", "key", "Return");
  const { question } = await next(({ type }) => type === "question");
  expect(user.provider.requests[2].lastText).toContain("Mori's own window");
  expect(question).toMatchObject({ title: expect.stringContaining('Click "Send"'), effects: ["control", "send"] });
  expect(events.some(({ type, image }) => type === "progress" && image)).toBe(true);
  await save("screen-approval");
  await mori.api("POST", `/questions/${question.id}`, { approved: true });
  await until(() => dialog.output === "Send\n" && user.provider.requests.length === 4);
  await save("screen-done");
});
