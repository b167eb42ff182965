import type { JSX } from "@solidjs/web";
import { MessageSquare } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { Run } from "../../../../actions/schedules/runs.ts";
import type { JobView } from "../../../../server/routes/schedules.ts";
import { cost } from "../../composer/meter.tsx";
import {
  Badge,
  Button,
  Callout,
  Card,
  Dialog,
  dateTime,
  duration,
  IconButton,
  Row,
  resource,
} from "../../kit/index.ts";
import { openConversation } from "../../state/deck.ts";
import { questionFor } from "../../state/sessions.ts";

const STATUSES = {
  running: { name: "Running", tone: "neutral" },
  waiting: { name: "Needs your answer", tone: "warn" },
  done: { name: "Done", tone: "good" },
  failed: { name: "Failed", tone: "danger" },
  refused: { name: "Not approved", tone: "warn" },
  stopped: { name: "Stopped", tone: "neutral" },
} as const;

/** The most that the API lists at once. */
const MOST_LISTED = 1000;

export function History(props: { job: JobView; onClose(): void }): JSX.Element {
  const [listed, setListed] = createSignal(50);
  const runs = resource<Run[]>(() => `/schedules/${props.job.id}/runs?limit=${listed()}`, "schedules");
  return (
    <Dialog wide title={props.job.name} onClose={props.onClose}>
      <p class="muted">{totals(props.job) || "No run has ended yet."}</p>
      <Show when={runs.error()}>{(error) => <Callout tone="danger">{error()}</Callout>}</Show>
      <Card>
        <For each={runs()} keyed={(run) => run.id}>
          {(run) => (
            <Row
              title={dateTime(run().started)}
              description={
                <>
                  <p>{facts(run(), props.job)}</p>
                  <p class="job-verdict">{plain(run().verdict)}</p>
                </>
              }
            >
              <RunBadge run={run()} />
              <Show when={run().session}>
                {(session) => (
                  <IconButton
                    small
                    icon={MessageSquare}
                    label="Open its conversation"
                    onClick={() => openConversation(session())}
                  />
                )}
              </Show>
            </Row>
          )}
        </For>
      </Card>
      <Show when={runs()?.length === listed() && listed() < MOST_LISTED}>
        <Button onClick={() => setListed(Math.min(listed() * 3, MOST_LISTED))}>Show older</Button>
      </Show>
    </Dialog>
  );
}

export function RunBadge(props: { run: Run }): JSX.Element {
  const status = () => STATUSES[questionFor(props.run.session ?? "") ? "waiting" : props.run.status];
  return <Badge tone={status().tone}>{status().name}</Badge>;
}

export function totals(job: JobView): string {
  if (job.runs === 0) return "";
  return `${job.runs} ${job.runs === 1 ? "run" : "runs"}${job.reminder ? "" : ` · ${cost(job)}`}`;
}

/** Some systems have no font for a verdict's sign. */
export function plain(verdict: string): string {
  return verdict.replace(/(✓|⚠️) /g, "");
}

function facts(run: Run, { reminder }: JobView): string {
  const { due, started, ended } = run;
  const cause = due === null ? "Started by you" : started - due > 60_000 ? `Was due ${dateTime(due)}` : "On time";
  return ended === null || reminder ? cause : `${cause} · ${duration(ended - started)} · ${cost(run)}`;
}
