// The entry point of a documents thread.
import { parentPort } from "node:worker_threads";
import { explain, Failure } from "../../../host/failure.ts";
import { type JobInput, type JobName, perform } from "./jobs.ts";

export type Reply = { result: unknown } | { error: string; expected: boolean };

parentPort?.on("message", async ({ name, input }: { name: JobName; input: JobInput<JobName> }) => {
  const reply: Reply = await perform(name, input).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: explain(error), expected: error instanceof Failure }),
  );
  parentPort?.postMessage(reply);
});
