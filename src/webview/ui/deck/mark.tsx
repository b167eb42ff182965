import type { JSX } from "@solidjs/web";
import { Match, Switch } from "solid-js";
import type { Activity } from "../../../agent/events.ts";
import { StatusDot } from "../kit/index.ts";
import { questionFor } from "../state/sessions.ts";

/** Shows that a conversation waits for the person, or is at work. */
export function Mark(props: { session: string; activity?: Activity }): JSX.Element {
  return (
    <Switch>
      <Match when={questionFor(props.session)}>
        <StatusDot tone="warn" label="Waiting for you" />
      </Match>
      <Match when={props.activity === "running"}>
        <StatusDot pulse tone="good" label="Working" />
      </Match>
      <Match when={props.activity === "paused"}>
        <StatusDot tone="neutral" label="Paused" />
      </Match>
    </Switch>
  );
}
