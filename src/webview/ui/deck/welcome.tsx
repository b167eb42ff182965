import type { JSX } from "@solidjs/web";
import { FileSpreadsheet, FolderTree, Globe } from "lucide";
import { For, Show } from "solid-js";
import type { Task } from "../../../agent/memory/ledger.ts";
import { api, Button, Callout, Logo, resource } from "../kit/index.ts";
import { openConversation } from "../state/deck.ts";
import { overview } from "../state/providers.ts";
import { sessions } from "../state/sessions.ts";
import "./welcome.css";

const IDEAS = [
  { icon: FolderTree, name: "Tidy a folder", text: "Sort my Downloads folder into subfolders by kind and year." },
  {
    icon: FileSpreadsheet,
    name: "Make a spreadsheet",
    text: "Put the receipts in this folder into a spreadsheet, with totals by month.",
  },
  { icon: Globe, name: "Research a topic", text: "Write me a one-page brief as a Word document, with sources, on " },
];

export function Greeting(): JSX.Element {
  return (
    <div class="greeting">
      <Logo />
      <p>What shall we get done?</p>
    </div>
  );
}

/** Under the composer of a new conversation: a task that was cut short, and some ways to begin. */
export function Suggestions(props: { onPick(text: string): void }): JSX.Element {
  const tasks = resource<Task[]>("/tasks", "sessions");
  const isIdle = ({ session }: Task): boolean => sessions()?.find(({ id }) => id === session)?.activity === "idle";

  async function resume({ session }: Task): Promise<void> {
    await api("POST", `/sessions/${encodeURIComponent(session)}/messages`, { text: "Continue" });
    openConversation(session);
  }

  async function dismiss({ session }: Task): Promise<void> {
    await api("DELETE", `/tasks/${encodeURIComponent(session)}`);
    await tasks.refetch();
  }

  return (
    <div class="suggestions column">
      <div class="ideas cluster">
        <For each={IDEAS}>
          {({ icon, name, text }) => (
            <Button icon={icon} onClick={() => props.onPick(text)}>
              {name}
            </Button>
          )}
        </For>
      </div>
      <Show when={overview()?.notice}>{(notice) => <Callout tone="warn">{notice()}</Callout>}</Show>
      <Show when={tasks()?.find(isIdle)}>
        {(task) => (
          <Callout
            actions={
              <div class="cluster">
                <Button small variant="ghost" onClick={() => dismiss(task())}>
                  Dismiss
                </Button>
                <Button small onClick={() => resume(task())}>
                  Continue
                </Button>
              </div>
            }
          >
            <div class="truncate">Unfinished: {task().text}</div>
          </Callout>
        )}
      </Show>
    </div>
  );
}
