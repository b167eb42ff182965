import { explain } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { isNamed, whyClosed, zoneOf } from "../gate/addresses.ts";
import { isWeb } from "../web/address.ts";
import { approach, resolve } from "../web/approach.ts";
import type { Tabs } from "./tabs.ts";
import type { PageRequest } from "./tap.ts";

/** Whether a page may make a request. One that belongs to no conversation comes from a tab that the person opened. */
export async function admit(request: PageRequest, host: Host, tabs: Tabs | undefined): Promise<boolean> {
  const { url, top } = request;
  if (!isWeb(url)) return !(tabs && url.protocol === "file:");
  const step = tabs?.step;
  const led = top && step?.running && !step.manual;
  if (led && !tabs?.reached.has(url.host)) {
    if (!(await step.ask(() => approach(url, step.opened, step.scope, step.context)))) return false;
  }

  const refuse = (reason: string): false => {
    if (request.type === "Document") tabs?.notes.push(`Did not load ${url.origin}: ${reason}`);
    return false;
  };
  try {
    host.network.assertReachable(url.hostname);
  } catch (error) {
    return refuse(explain(error));
  }
  const addresses = [url, ...(await resolve(url, host))];
  const closed = addresses.map((each) => whyClosed(each, host)).find(Boolean);
  if (closed) return refuse(closed);
  if (!tabs || !step) return true;

  if (addresses.some((each) => zoneOf(each, host) !== "public")) {
    // A page on the private network may use its neighbours, as a front end does its API. A public one may not.
    const fromPrivate = !top && tabs.pages.some((page) => tabs.reached.has(URL.parse(page.url())?.host ?? ""));
    if (led || (top && step.manual)) tabs.reached.add(url.host);
    else if (!fromPrivate && !tabs.reached.has(url.host) && !isNamed(url, step.scope))
      return refuse("it is a private address that the user did not name");
  }
  return step.screen(request);
}
