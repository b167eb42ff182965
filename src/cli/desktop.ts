// The app's life on a desktop: its window, or the browser in its place, and what closing it means.
import { once } from "node:events";
import type { Agent } from "../agent/agent.ts";
import { explain } from "../host/failure.ts";
import { notify } from "../host/notify.ts";
import { type Desktop, openLink } from "../host/opener.ts";
import { addressOf, knock, type Running, thisInstance } from "../server/instance.ts";
import type { Server } from "../server/route.ts";
import { attention } from "../server/services/notifications.ts";
import { showWindow } from "../webview/launcher.ts";
import { troublePage } from "../webview/trouble.ts";
import { EXIT } from "./usage.ts";

/** Resolves when the engine should end. A window that is closed on running work comes back once, to ask. */
export async function runDesktop(server: Server, signal: AbortSignal): Promise<void> {
  const { agent } = server;
  const { host } = agent;
  const instance = host.use(thisInstance);
  let asking = false;
  while (!signal.aborted) {
    instance.show = () => host.changes.emit("window");
    const end = await showWindow({
      env: host.env,
      content: () => ({ url: addressOf(server).replace("#", asking ? "?closing#" : "#") }),
      software: host.settings.get().softwareRendering,
      signal,
      onMended: () => host.settings.update({ softwareRendering: true }),
      onStay() {
        asking = false;
      },
    });
    host.use(attention).sessions = [];
    if (end === "none") {
      instance.show = undefined;
      await useBrowser(host, () => addressOf(server));
      return void (signal.aborted || (await once(signal, "abort")));
    }
    if (signal.aborted || agent.busy().length === 0) return;
    if (end === "finish") {
      if (!(await finishUnseen(agent, signal))) return;
      asking = false;
    } else if (end === "quit" || asking) {
      return void (await notify(host, "Mori stopped its running work", "Open the conversation to take it up again."));
    } else asking = true;
  }
}

/** Lets the running work go on with no window. Says whether one is wanted again, by a question or a second start. */
async function finishUnseen(agent: Agent, signal: AbortSignal): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const look = (): void => {
    if (agent.questions.pending().length > 0) resolve(true);
    else if (signal.aborted || agent.busy().length === 0) resolve(false);
  };
  agent.host.use(thisInstance).show = () => resolve(true);
  signal.addEventListener("abort", look);
  const unsubscribe = agent.events.on(look);
  look();
  return promise.finally(unsubscribe);
}

/** Shows the engine that runs already. One that has no window gets one here, which ends nothing when it closes. */
export async function joinRunning(running: Running, software: boolean, signal: AbortSignal): Promise<void> {
  if ((await knock(running, true)).shown) return console.log("Mori is running already.");
  const address = async (): Promise<string> => (await knock(running, false)).address;
  const end = await showWindow({ env: process.env, content: async () => ({ url: await address() }), software, signal });
  if (end === "none") await useBrowser(process, address);
}

/** Somebody who started Mori from an icon has no terminal to read. */
export async function showTrouble(error: unknown, signal: AbortSignal): Promise<number> {
  console.error(`mori: ${explain(error)}`);
  const content = { html: troublePage(explain(error)) };
  if (!process.stderr.isTTY) await showWindow({ env: process.env, content: () => content, software: true, signal });
  return EXIT.failed;
}

async function useBrowser(desktop: Desktop, address: () => string | Promise<string>): Promise<void> {
  console.log(`Mori is running, but cannot show its own window here. If no browser opens, open ${await address()}`);
  await openLink(desktop, await address()).catch((error: unknown) => console.error(`mori: ${explain(error)}`));
}
