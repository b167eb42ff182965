import type { JSX } from "@solidjs/web";
import { Bell, CalendarClock, Ellipsis, History, Pause, Pencil, Play, Trash2, Zap } from "lucide";
import { Show } from "solid-js";
import type { JobView } from "../../../../server/routes/schedules.ts";
import { ago, api, Button, Callout, confirm, Icon, IconButton, Menu, MenuItem, Row } from "../../kit/index.ts";
import { openConversation } from "../../state/deck.ts";
import { questionFor } from "../../state/sessions.ts";
import { plain, RunBadge, totals } from "./history.tsx";

export function JobRow(props: { job: JobView; onEdit(): void; onHistory(): void }): JSX.Element {
  const path = (): string => `/schedules/${props.job.id}`;
  const setPaused = (paused: boolean): Promise<unknown> => api("PATCH", path(), { paused });
  const facts = (): string =>
    [props.job.next !== null && `Next ${ago(Math.max(props.job.next, Date.now() + 1000))}`, totals(props.job)]
      .filter(Boolean)
      .join(" · ");

  async function remove(): Promise<void> {
    const text = `“${props.job.name}” goes with its history and its grants. The conversations of its runs stay.`;
    if (await confirm({ title: "Delete this job?", text, action: "Delete" })) await api("DELETE", path());
  }

  return (
    <div class="job">
      <Row
        lead={<Icon of={props.job.reminder ? Bell : CalendarClock} />}
        title={props.job.name}
        description={
          <>
            <p>{props.job.when}</p>
            <Show when={props.job.send_to.length > 0}>
              <p>May send to {props.job.send_to.join(", ")}</p>
            </Show>
            <p class="cluster job-facts">
              <Show when={props.job.last}>{(run) => <RunBadge run={run()} />}</Show>
              {facts()}
            </p>
          </>
        }
      >
        <IconButton small icon={History} label={`History of ${props.job.name}`} onClick={props.onHistory} />
        <Show when={props.job.paused}>
          <IconButton small icon={Play} label={`Resume ${props.job.name}`} onClick={() => setPaused(false)} />
        </Show>
        <Show when={props.job.next !== null}>
          <IconButton small icon={Pause} label={`Pause ${props.job.name}`} onClick={() => setPaused(true)} />
        </Show>
        <Menu label={`More for ${props.job.name}`} icon={Ellipsis}>
          <MenuItem icon={Zap} onSelect={() => api("POST", `${path()}/run`)}>
            Run now
          </MenuItem>
          <MenuItem icon={Pencil} onSelect={props.onEdit}>
            Edit
          </MenuItem>
          <MenuItem danger icon={Trash2} onSelect={remove}>
            Delete
          </MenuItem>
        </Menu>
      </Row>
      <Show when={questionFor(props.job.last?.session ?? "")}>
        {(question) => (
          <Callout
            tone="warn"
            actions={
              <Button small onClick={() => openConversation(question().session)}>
                Answer
              </Button>
            }
          >
            {question().title}
          </Callout>
        )}
      </Show>
      <Show when={props.job.note}>{(note) => <Callout tone="warn">{plain(note())}</Callout>}</Show>
    </div>
  );
}
