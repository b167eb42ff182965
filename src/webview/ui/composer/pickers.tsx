import type { JSX } from "@solidjs/web";
import { Folder, Gauge } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { SessionPatch } from "../../../agent/sessions.ts";
import { Button, Menu, MenuItem } from "../kit/index.ts";
import { LEVELS, optionsOf, STAGES } from "../state/choices.ts";
import { fileName, places, shortPath } from "../state/sessions.ts";
import { settings } from "../state/settings.ts";
import { FolderPicker } from "./folder-picker.tsx";

/** A conversation's own choices, and the way to change them. */
export interface Choosing {
  choices: SessionPatch;
  choose(patch: SessionPatch): Promise<unknown>;
}

export function StagePicker(props: Choosing): JSX.Element {
  const stage = () => props.choices.stage ?? settings().stage;
  return (
    <Menu
      icon={Gauge}
      label={`Stage: ${STAGES[stage()].name}`}
      text={<span class="roomy">{STAGES[stage()].name}</span>}
    >
      <For each={optionsOf(STAGES)}>
        {({ value, name, hint }) => (
          <MenuItem checked={value === stage()} hint={hint} onSelect={() => props.choose({ stage: value })}>
            {name}
          </MenuItem>
        )}
      </For>
    </Menu>
  );
}

export function LevelPicker(props: Choosing): JSX.Element {
  const level = () => props.choices.level ?? settings().level;
  return (
    <Menu
      icon={LEVELS[level()].icon}
      class={`level-${level()}`}
      label={`Permissions: ${LEVELS[level()].name}`}
      text={LEVELS[level()].name}
    >
      <For each={optionsOf(LEVELS)}>
        {({ value, name, hint, icon }) => (
          <MenuItem icon={icon} checked={value === level()} hint={hint} onSelect={() => props.choose({ level: value })}>
            {name}
          </MenuItem>
        )}
      </For>
    </Menu>
  );
}

export function WorkingFolder(props: Choosing): JSX.Element {
  const [open, setOpen] = createSignal(false);
  const cwd = (): string => props.choices.cwd ?? places()?.usual ?? "";
  return (
    <>
      <Button
        small
        variant="ghost"
        class="shrinks"
        icon={Folder}
        label={`Working folder: ${shortPath(cwd())}`}
        onClick={() => setOpen(true)}
      >
        <span class="truncate">{fileName(cwd())}</span>
      </Button>
      <Show when={open()}>
        <FolderPicker start={cwd()} onChoose={(cwd) => props.choose({ cwd })} onClose={() => setOpen(false)} />
      </Show>
    </>
  );
}
