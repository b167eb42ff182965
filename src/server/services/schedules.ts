import { Scheduler, scheduling } from "../scheduler/scheduler.ts";
import type { Service } from "./service.ts";

export const startSchedules: Service = (agent) => {
  const scheduler = new Scheduler(agent);
  agent.host.use(scheduling).scheduler = scheduler;
  return () => scheduler.close();
};
