import type { JSX } from "@solidjs/web";
import type { IconNode } from "lucide";
import { Show } from "solid-js";
import { Icon } from "./icon.tsx";
import "./layout.css";

interface Titled {
  title: string;
  description?: JSX.Element;
  /** Buttons, at the right of the title. */
  actions?: JSX.Element;
  children?: JSX.Element;
}

/** A whole screen, or a whole section of Settings. It scrolls; `wide` lets it fill the window. */
export function Screen(props: Titled & { wide?: boolean }): JSX.Element {
  return (
    <div class="screen">
      <div class={["screen-column", { wide: !!props.wide }]}>
        <div class="heading">
          <div class="grow">
            <h1>{props.title}</h1>
            <p class="muted">{props.description}</p>
          </div>
          <div class="cluster">{props.actions}</div>
        </div>
        {props.children}
      </div>
    </div>
  );
}

export function Section(props: Titled): JSX.Element {
  return (
    <section class="section">
      <div class="heading">
        <div class="grow">
          <h2>{props.title}</h2>
          <p class="muted">{props.description}</p>
        </div>
        <div class="cluster">{props.actions}</div>
      </div>
      {props.children}
    </section>
  );
}

/** A bordered box. Each child is a padded row, with a line between. */
export function Card(props: { class?: string; children: JSX.Element }): JSX.Element {
  return <div class={["card", props.class]}>{props.children}</div>;
}

/** One thing in a `Card`: `lead` (an icon or a dot), a title over a description, and controls at the right. */
export function Row(props: {
  lead?: JSX.Element;
  title: JSX.Element;
  description?: JSX.Element;
  children?: JSX.Element;
}): JSX.Element {
  return (
    <div class="row">
      {props.lead}
      <div class="row-text">
        <div class="row-title">{props.title}</div>
        <div class="muted">{props.description}</div>
      </div>
      <div class="cluster">{props.children}</div>
    </div>
  );
}

export function EmptyState(props: {
  icon?: IconNode;
  title: string;
  text?: string;
  children?: JSX.Element;
}): JSX.Element {
  return (
    <div class="empty">
      <Show when={props.icon}>{(icon) => <Icon of={icon()} />}</Show>
      <strong>{props.title}</strong>
      <p class="muted">{props.text}</p>
      <div class="cluster">{props.children}</div>
    </div>
  );
}
