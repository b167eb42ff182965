import type { JSX } from "@solidjs/web";
import { ChevronRight } from "lucide";
import { createSignal, Show } from "solid-js";
import { Icon } from "../kit/index.ts";
import "./fold.css";

interface FoldProps {
  class?: string;
  summary: JSX.Element;
  /** How it stands until the person opens or closes it. */
  open?: boolean;
  /** Rendered only while it is open. */
  children: JSX.Element;
}

export function Fold(props: FoldProps): JSX.Element {
  const [chosen, setChosen] = createSignal<boolean>();
  const open = (): boolean => chosen() ?? props.open ?? false;
  function toggle(event: MouseEvent): void {
    event.preventDefault();
    setChosen(!open());
  }
  return (
    <details class={["fold", props.class]} open={open()}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button, and keys click it */}
      <summary onClick={toggle}>
        {props.summary}
        <Icon of={ChevronRight} class="chevron" />
      </summary>
      <Show when={open()}>{props.children}</Show>
    </details>
  );
}
