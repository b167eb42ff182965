import { setSystemTime } from "bun:test";
import { getJob } from "../../src/actions/schedules/jobs.ts";
import { listRuns } from "../../src/actions/schedules/runs.ts";
import { Scheduler } from "../../src/server/scheduler/scheduler.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { call } from "../support/conversation.ts";
import { stubDesktop } from "../support/ui.ts";

export const HOUR = 3_600_000;

export const use = (name, input) => call("use_tool", { name, input });

/** Stops the wall clock at that time, until the test ends. Timers go on as they were, as they do through a sleep. */
export function setClock(time) {
  setSystemTime(new Date(time));
  afterTest(() => setSystemTime());
}

/** A scheduler in this process, from `start` on the moved clock. */
export function attend(user, start = "2027-03-01T08:00Z") {
  const { notified } = stubDesktop(user);
  setClock(start);
  const agent = user.engine();
  const scheduler = new Scheduler(agent);
  afterTest(() => scheduler.close());
  const approved = (name, input) => user.act(name, input, user.scope({ answer: { approved: true } }));
  const running = () => agent.host.db.get("SELECT 1 FROM schedule_runs WHERE owner IS NOT NULL");
  const engine = {
    agent,
    scheduler,
    notified,
    approved,
    async add(input) {
      const { status, text } = await approved("create_schedule", { prompt: "Look around.", timezone: "UTC", ...input });
      if (status !== "done") throw new Error(text);
    },
    job: (id = 1) => getJob(agent.host, id),
    runs: (id = 1) => listRuns(agent.host, id, 1000).reverse(),
    statuses: (id = 1) => engine.runs(id).map(({ status }) => status),
    /** Moves the clock, and starts what is due. */
    wake(time) {
      setClock(time);
      return scheduler.look();
    },
    /** As `wake`, and waits until every run has ended. */
    async pass(time) {
      await engine.wake(time);
      while (running()) {
        await until(() => !running());
        await scheduler.look();
      }
    },
  };
  return engine;
}
