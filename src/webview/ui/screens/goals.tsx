import type { JSX } from "@solidjs/web";
import { Check, CircleCheck, CirclePause, Ellipsis, Pause, Pencil, Play, Plus, Target, Trash2 } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { Goal } from "../../../actions/board/goals.ts";
import {
  ago,
  api,
  Button,
  Callout,
  Card,
  confirm,
  Dialog,
  EmptyState,
  Field,
  Icon,
  IconButton,
  Menu,
  MenuItem,
  Row,
  resource,
  Screen,
  Section,
} from "../kit/index.ts";

const GROUPS = [
  { status: "active", title: "Active", icon: Target },
  { status: "paused", title: "Paused", icon: CirclePause },
  { status: "done", title: "Reached", icon: CircleCheck },
] as const;

export function Goals(): JSX.Element {
  const goals = resource<Goal[]>("/goals", "goals");
  const [editing, setEditing] = createSignal<Partial<Goal>>();
  const having = (status: Goal["status"]): Goal[] => goals()?.filter((goal) => goal.status === status) ?? [];
  return (
    <Screen
      title="Goals"
      description="Mori keeps active goals in mind in every conversation, and notes your progress."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
          New goal
        </Button>
      }
    >
      <Show when={goals.error()}>{(error) => <Callout tone="danger">{error()}</Callout>}</Show>
      <Show when={goals()?.length === 0}>
        <EmptyState icon={Target} title="No goals yet" text="Name something that takes more than one conversation." />
      </Show>
      <For each={GROUPS}>
        {({ status, title, icon }) => (
          <Show when={having(status).length > 0}>
            <Section title={title}>
              <Card>
                <For each={having(status)} keyed={(goal) => goal.id}>
                  {(goal) => (
                    <Row
                      lead={<Icon of={icon} />}
                      title={goal().title}
                      description={`${goal().progress || "No progress noted"} · ${ago(goal().updated)}`}
                    >
                      <GoalControls goal={goal()} onEdit={() => setEditing(goal())} />
                    </Row>
                  )}
                </For>
              </Card>
            </Section>
          </Show>
        )}
      </For>
      <Show when={editing()}>{(goal) => <GoalEditor goal={goal()} onClose={() => setEditing(undefined)} />}</Show>
    </Screen>
  );
}

function GoalControls(props: { goal: Goal; onEdit(): void }): JSX.Element {
  const mark = (status: Goal["status"]): Promise<unknown> => api("PATCH", `/goals/${props.goal.id}`, { status });

  async function remove(): Promise<void> {
    const { id, title } = props.goal;
    if (await confirm({ title: "Delete this goal?", text: title, action: "Delete" }))
      await api("DELETE", `/goals/${id}`);
  }

  return (
    <>
      <Show
        when={props.goal.status === "active"}
        fallback={<IconButton small icon={Play} label="Make it active" onClick={() => mark("active")} />}
      >
        <IconButton small icon={Check} label="Mark as reached" onClick={() => mark("done")} />
        <IconButton small icon={Pause} label="Pause" onClick={() => mark("paused")} />
      </Show>
      <Menu label={`More for ${props.goal.title}`} icon={Ellipsis}>
        <MenuItem icon={Pencil} onSelect={props.onEdit}>
          Edit
        </MenuItem>
        <MenuItem danger icon={Trash2} onSelect={remove}>
          Delete
        </MenuItem>
      </Menu>
    </>
  );
}

function GoalEditor(props: { goal: Partial<Goal>; onClose(): void }): JSX.Element {
  // Only what was typed is sent, so a note that Mori makes meanwhile is kept.
  const [title, setTitle] = createSignal<string>();
  const [progress, setProgress] = createSignal<string>();

  async function save(): Promise<void> {
    const { id } = props.goal;
    await api(id ? "PATCH" : "POST", id ? `/goals/${id}` : "/goals", { title: title(), progress: progress() });
    props.onClose();
  }

  return (
    <Dialog
      title={props.goal.id ? "Edit the goal" : "New goal"}
      onClose={props.onClose}
      onSubmit={save}
      footer={
        <>
          <Button onClick={props.onClose}>Cancel</Button>
          <Button variant="primary" type="submit">
            Save
          </Button>
        </>
      }
    >
      <Field
        autofocus
        required
        label="Goal"
        placeholder="File the tax return by April"
        value={props.goal.title}
        onInput={setTitle}
      />
      <Show when={props.goal.id}>
        <Field label="Progress" rows={3} value={props.goal.progress} onInput={setProgress} />
      </Show>
    </Dialog>
  );
}
