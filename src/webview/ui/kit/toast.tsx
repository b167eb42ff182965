import type { JSX } from "@solidjs/web";
import { CircleAlert, CircleCheck, X } from "lucide";
import { createEffect, createSignal, For } from "solid-js";
import { messageOf } from "../api/client.ts";
import { Icon } from "./icon.tsx";
import "./toast.css";

interface Toast {
  text: string;
  tone: "good" | "danger";
}

const [toasts, setToasts] = createSignal<Toast[]>([]);

function dismiss(gone: Toast): void {
  setToasts((all) => all.filter((one) => one !== gone));
}

export function toast(text: string, tone: Toast["tone"] = "good"): void {
  const added = { text, tone };
  setToasts((all) => [...all.filter((one) => one.text !== text).slice(-2), added]);
  setTimeout(() => dismiss(added), tone === "good" ? 5000 : 12_000);
}

/** Does something for the person, shows why if it fails, and says whether it worked. */
export async function attempt(work: () => unknown): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    toast(messageOf(error), "danger");
    return false;
  }
}

export function Toasts(): JSX.Element {
  let list!: HTMLDivElement;
  // Shown anew each time, to lie above a dialog that has opened since.
  createEffect(toasts, () => {
    list.togglePopover(false);
    list.togglePopover(true);
  });
  return (
    <div ref={list} class="toasts" popover="manual" role="status">
      <For each={toasts()}>
        {(one) => (
          <div class="toast" data-tone={one.tone}>
            <Icon of={one.tone === "good" ? CircleCheck : CircleAlert} />
            <span class="grow">{one.text}</span>
            <button type="button" aria-label="Dismiss" onClick={() => dismiss(one)}>
              <Icon of={X} />
            </button>
          </div>
        )}
      </For>
    </div>
  );
}
