import type { JSX } from "@solidjs/web";
import { CalendarClock, Plus } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { JobView } from "../../../server/routes/schedules.ts";
import { Button, Callout, Card, EmptyState, resource, Screen, Section } from "../kit/index.ts";
import { JobEditor } from "./schedules/editor.tsx";
import { History } from "./schedules/history.tsx";
import { JobRow } from "./schedules/job.tsx";
import "./schedules/schedules.css";

const GROUPS = ["Active", "Paused", "Finished"] as const;

function groupOf({ paused, next, last }: JobView): (typeof GROUPS)[number] {
  return paused ? "Paused" : next !== null || last?.status === "running" ? "Active" : "Finished";
}

export function Schedules(): JSX.Element {
  const jobs = resource<JobView[]>("/schedules", "schedules", "grants");
  const [editing, setEditing] = createSignal<{ job?: JobView }>();
  const [reading, setReading] = createSignal<number>();
  const having = (group: string): JobView[] => jobs()?.filter((job) => groupOf(job) === group) ?? [];
  return (
    <Screen
      title="Schedules"
      description="Jobs run while Mori is open. One that was missed catches up once."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
          New job
        </Button>
      }
    >
      <Show when={jobs.error()}>{(error) => <Callout tone="danger">{error()}</Callout>}</Show>
      <Show when={jobs()?.length === 0}>
        <EmptyState
          icon={CalendarClock}
          title="Nothing is scheduled"
          text="Make a job here, or say it in a chat: “Every Monday at 9, mail me last week’s sales.”"
        />
      </Show>
      <For each={GROUPS}>
        {(group) => (
          <Show when={having(group).length > 0}>
            <Section title={group}>
              <Card>
                <For each={having(group)} keyed={(job) => job.id}>
                  {(job) => (
                    <JobRow
                      job={job()}
                      onEdit={() => setEditing({ job: job() })}
                      onHistory={() => setReading(job().id)}
                    />
                  )}
                </For>
              </Card>
            </Section>
          </Show>
        )}
      </For>
      <Show when={editing()}>{(open) => <JobEditor job={open().job} onClose={() => setEditing(undefined)} />}</Show>
      <Show when={jobs()?.find(({ id }) => id === reading())}>
        {(job) => <History job={job()} onClose={() => setReading(undefined)} />}
      </Show>
    </Screen>
  );
}
