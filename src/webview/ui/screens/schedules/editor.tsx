import type { JSX } from "@solidjs/web";
import { createMemo, createSignal, Show, untrack } from "solid-js";
import type { JobChange } from "../../../../actions/schedules/fields.ts";
import type { JobView, TimingPreview } from "../../../../server/routes/schedules.ts";
import { api, Button, Dialog, Field, resource, Select, Switch } from "../../kit/index.ts";
import { shortPath } from "../../state/sessions.ts";
import { DAYS, KINDS, type Repeat, repeatOf, whenOf } from "./repeat.ts";

/** With no job, it makes one. */
export function JobEditor(props: { job?: JobView; onClose(): void }): JSX.Element {
  const job = untrack(() => props.job);
  const first = repeatOf(job?.timing);
  // Only what was touched is sent, so that an edit never brings back a grant that was revoked meanwhile.
  const [changed, setChanged] = createSignal<JobChange>({});
  const [repeat, setRepeat] = createSignal(first);
  const change = (more: JobChange): unknown => setChanged((old) => ({ ...old, ...more }));
  const reminder = (): boolean => changed().reminder ?? job?.reminder ?? false;

  async function save(): Promise<void> {
    const timing = job && repeat() === first ? {} : whenOf(repeat());
    const body = { ...changed(), ...timing, ...(reminder() && { send_to: [] }) };
    await (job ? api("PATCH", `/schedules/${job.id}`, body) : api("POST", "/schedules", body));
    props.onClose();
  }

  return (
    <Dialog
      wide
      title={job ? "Edit the job" : "New job"}
      onClose={props.onClose}
      onSubmit={save}
      footer={
        <>
          <Button onClick={props.onClose}>Cancel</Button>
          <Button variant="primary" type="submit">
            {job ? "Save" : "Schedule"}
          </Button>
        </>
      }
    >
      <Field
        autofocus
        required
        rows={3}
        label={reminder() ? "Reminder" : "Task"}
        hint={reminder() ? undefined : "Each run starts a new conversation, so say all that it needs."}
        value={job?.prompt}
        onInput={(prompt) => change({ prompt })}
      />
      <Switch
        label="Only remind me"
        hint="Shows these words as a notification, and calls no model."
        checked={reminder()}
        onChange={(reminder) => change({ reminder })}
      />
      <TimingFields repeat={repeat()} onChange={(more) => setRepeat((old) => ({ ...old, ...more }))} />
      <Show when={!reminder()}>
        <Field
          label="May send without asking to"
          hint="Mail addresses, telegram or discord, with commas between. Any other send waits for your answer."
          value={changed().send_to?.toString() ?? job?.send_to.join(", ")}
          onInput={(send_to) => change({ send_to })}
        />
      </Show>
      <div class="job-fields">
        <Field
          label="Name"
          placeholder="From its first words"
          value={job?.name}
          onInput={(name) => change({ name: name.trim() || undefined })}
        />
        <Show when={!reminder()}>
          <Field
            label="Working folder"
            placeholder="~/Desktop"
            value={changed().folder ?? (job && shortPath(job.folder))}
            onInput={(folder) => change({ folder })}
          />
          <Field
            label="Model"
            placeholder="As in Settings"
            value={changed().model ?? job?.model ?? ""}
            onInput={(model) => change({ model })}
          />
        </Show>
      </div>
    </Dialog>
  );
}

function TimingFields(props: { repeat: Repeat; onChange(more: Partial<Repeat>): void }): JSX.Element {
  const is = (...kinds: Repeat["kind"][]): boolean => kinds.includes(props.repeat.kind);
  const when = createMemo(() => whenOf(props.repeat));
  const preview = resource<TimingPreview>(
    () => when() && `/schedules/preview?${new URLSearchParams(when() as Record<string, string>)}`,
  );
  const zones = [...new Set([untrack(() => props.repeat.zone), "UTC", ...Intl.supportedValuesOf("timeZone")])]
    .sort()
    .map((value) => ({ value, label: value.replaceAll("_", " ") }));
  return (
    <>
      <div class="job-fields">
        <Select
          label="Repeat"
          options={KINDS}
          value={props.repeat.kind}
          onChange={(kind) => props.onChange({ kind })}
        />
        <Show when={is("weekly")}>
          <Select label="Day" options={DAYS} value={props.repeat.day} onChange={(day) => props.onChange({ day })} />
        </Show>
        <Show when={is("daily", "weekdays", "weekly")}>
          <Field
            required
            type="time"
            label="At"
            value={props.repeat.time}
            onInput={(time) => props.onChange({ time })}
          />
        </Show>
        <Show when={is("interval")}>
          <Field required label="Every" value={props.repeat.every} onInput={(every) => props.onChange({ every })} />
        </Show>
        <Show when={is("once", "interval")}>
          <div class="job-date">
            <Field
              required={is("once")}
              type="datetime-local"
              label={is("once") ? "On" : "First run, if it matters"}
              value={props.repeat.at}
              onInput={(at) => props.onChange({ at })}
            />
          </div>
        </Show>
        <Show when={is("cron")}>
          <Field required mono label="Cron" value={props.repeat.cron} onInput={(cron) => props.onChange({ cron })} />
        </Show>
        <Select
          label="Time zone"
          options={zones}
          value={props.repeat.zone}
          onChange={(zone) => props.onChange({ zone })}
        />
      </div>
      <div class="job-preview" role="status">
        <Show when={!preview.error() && preview()} fallback={<p>{preview.error() ?? "Choose when it runs."}</p>}>
          {(shown) => (
            <>
              <p>{shown().when}</p>
              <p class="muted">Next: {shown().next.join(" · ")}</p>
            </>
          )}
        </Show>
      </div>
    </>
  );
}
