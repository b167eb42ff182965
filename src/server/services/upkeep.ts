import { recover } from "../../actions/recovery.ts";
import { keepUp, UPKEEP_MS } from "../../actions/upkeep.ts";
import { explain } from "../../host/failure.ts";
import type { Service } from "./service.ts";

export const startUpkeep: Service = async ({ host }) => {
  await recover(host);
  let running = Promise.resolve();
  const timer = setInterval(() => {
    running = keepUp(host).catch((error: unknown) => host.log(`Upkeep failed: ${explain(error)}`));
  }, UPKEEP_MS / 10);
  return () => {
    clearInterval(timer);
    return running;
  };
};
