import type { JSX } from "@solidjs/web";
import { BookPlus, Pencil, Plus, Trash2 } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { Skill } from "../../../agent/context/skills.ts";
import type { MemoryKind } from "../../../agent/memory/store.ts";
import type { MemoryView } from "../../../server/routes/memory.ts";
import {
  ago,
  api,
  Button,
  Card,
  confirm,
  Dialog,
  dateTime,
  Field,
  IconButton,
  Row,
  resource,
  Screen,
  Section,
  Switch,
} from "../kit/index.ts";
import { openConversation } from "../state/deck.ts";
import { saveSettings, settings } from "../state/settings.ts";
import "./memory.css";

const PAGE = 50;

const KINDS: { kind: MemoryKind; title: string; description: string }[] = [
  {
    kind: "fact",
    title: "Facts",
    description: "What Mori knows about you. A fact comes up when a message calls for it.",
  },
  {
    kind: "playbook",
    title: "Playbooks",
    description: "The steps of tasks that went well, for the next one like them.",
  },
  {
    kind: "lesson",
    title: "Lessons",
    description: "What went wrong lately. A lesson goes after a week, or at the next success.",
  },
];

const SOURCES: Record<MemoryView["source"], string> = {
  asked: "Saved on request",
  typed: "Written by you",
  mined: "Drawn from what you said",
  task: "Recorded after a task",
};

/** One line of text to fill in, and where it goes. */
interface Edit {
  title: string;
  label: string;
  text: string;
  rows?: number;
  save(text: string): Promise<unknown>;
}

export function Memory(): JSX.Element {
  const [query, setQuery] = createSignal("");
  const [edit, setEdit] = createSignal<Edit>();
  const skills = resource<Skill[]>("/skills", "memory");
  const add: Edit = {
    title: "New fact",
    label: "Fact",
    text: "",
    rows: 3,
    save: (text) => api("POST", "/memories", { text }),
  };

  return (
    <Screen
      title="Memory"
      description="Everything that Mori keeps between conversations. It stays on this computer."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEdit(add)}>
          New fact
        </Button>
      }
    >
      <Field bare type="search" label="Search memory" placeholder="Search memory" onInput={setQuery} />
      <For each={KINDS}>{(section) => <Memories {...section} query={query()} onEdit={setEdit} />}</For>
      <Section
        title="Skills"
        description="Folders with a SKILL.md, under skills/ in Mori's data folder or in the working folder."
      >
        <Card>
          <For each={skills()} fallback={<p class="muted">None yet. Save a playbook as a skill.</p>}>
            {(skill) => <Row title={skill.name} description={skill.description} />}
          </For>
        </Card>
      </Section>
      <Card>
        <Switch
          label="Learn from conversations"
          hint="When this is off, Mori keeps only what you ask it to remember."
          checked={settings().learning}
          onChange={(learning) => saveSettings({ learning })}
        />
      </Card>
      <Show when={edit()} keyed>
        {(edit) => <Editor edit={edit} onClose={() => setEdit(undefined)} />}
      </Show>
    </Screen>
  );
}

function Memories(props: (typeof KINDS)[number] & { query: string; onEdit(edit: Edit): void }): JSX.Element {
  const [limit, setLimit] = createSignal(PAGE);
  const memories = resource<MemoryView[]>(
    () => `/memories?kind=${props.kind}&limit=${limit()}&q=${encodeURIComponent(props.query)}`,
    "memory",
  );
  return (
    <Section title={props.title} description={props.description}>
      <Card class="memories">
        <For each={memories()} fallback={<p class="muted">{props.query ? "None match." : "None yet."}</p>}>
          {(memory) => <Item memory={memory} onEdit={props.onEdit} />}
        </For>
        <Show when={memories()?.length === limit()}>
          <div>
            <Button small onClick={() => setLimit(limit() * 2)}>
              Show more
            </Button>
          </div>
        </Show>
      </Card>
    </Section>
  );
}

function Item(props: { memory: MemoryView; onEdit(edit: Edit): void }): JSX.Element {
  const path = (): string => `/memories/${props.memory.id}`;
  const reword = (): void =>
    props.onEdit({
      title: `Edit ${props.memory.kind}`,
      label: "Text",
      text: props.memory.text,
      rows: 5,
      save: (text) => api("PUT", path(), { text }),
    });
  const promote = (): void =>
    props.onEdit({
      title: "Save as a skill",
      label: "Name, such as weekly-report",
      text: "",
      save: (name) => api("POST", "/skills", { playbook: props.memory.id, name }),
    });
  async function forget(): Promise<void> {
    if (await confirm({ title: "Forget this?", text: props.memory.text, action: "Forget" }))
      await api("DELETE", path());
  }

  const origin = (
    <>
      {SOURCES[props.memory.source]}
      <Show when={props.memory.conversation}>
        {" in "}
        <button type="button" class="memory-origin" onClick={() => openConversation(props.memory.session ?? "")}>
          {props.memory.conversation}
        </button>
      </Show>
      {` · ${ago(props.memory.at)}`}
      <Show when={props.memory.expires}>{(expires) => <> · goes on {dateTime(expires())}</>}</Show>
      <Show when={props.memory.was}>
        <p>Replaced: {props.memory.was}</p>
      </Show>
    </>
  );
  return (
    <Row title={props.memory.text} description={origin}>
      <Show when={props.memory.kind === "playbook"}>
        <IconButton small icon={BookPlus} label="Save as a skill" onClick={promote} />
      </Show>
      <IconButton small icon={Pencil} label="Edit" onClick={reword} />
      <IconButton small icon={Trash2} label="Forget" onClick={forget} />
    </Row>
  );
}

function Editor(props: { edit: Edit; onClose(): void }): JSX.Element {
  const [text, setText] = createSignal(() => props.edit.text);
  return (
    <Dialog
      title={props.edit.title}
      onClose={props.onClose}
      onSubmit={() => props.edit.save(text()).then(props.onClose)}
      footer={
        <Button type="submit" variant="primary">
          Save
        </Button>
      }
    >
      <Field
        autofocus
        required
        label={props.edit.label}
        rows={props.edit.rows}
        value={props.edit.text}
        onInput={setText}
      />
    </Dialog>
  );
}
