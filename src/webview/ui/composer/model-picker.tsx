import type { JSX } from "@solidjs/web";
import { ChevronsUpDown } from "lucide";
import { createMemo, createSignal, For, Show } from "solid-js";
import type { ListedModel } from "../../../agent/providers/listing.ts";
import type { ProviderView } from "../../../agent/providers/setup.ts";
import { Icon, Menu, MenuItem, resource } from "../kit/index.ts";
import { modelName, providers } from "../state/providers.ts";
import "./model-picker.css";

interface ModelPickerProps {
  label: string;
  /** `provider/model`, or `null` for the usual one. */
  value: string | null;
  /** What `null` is called, and the model that it stands for if that is known. */
  usual: { name: string; model?: string | null };
  class?: string;
  onChange(model: string | null): unknown;
}

const MOST_LISTED = 40;

export function ModelPicker(props: ModelPickerProps): JSX.Element {
  const name = (): string => modelName(props.value ?? props.usual.model ?? props.usual.name);
  const text = (
    <>
      <span class="truncate">{name()}</span>
      <Icon of={ChevronsUpDown} />
    </>
  );
  return (
    <Menu panel class={props.class} label={`${props.label}: ${name()}`} text={text}>
      <Choices {...props} />
    </Menu>
  );
}

function Choices(props: ModelPickerProps): JSX.Element {
  const [query, setQuery] = createSignal("");
  const typed = (): string => query().trim();
  return (
    <div class="models">
      <input
        class="input"
        type="search"
        aria-label="Find a model"
        placeholder="Find a model, or type provider/model"
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <div role="menu" aria-label={props.label}>
        <MenuItem
          checked={props.value === null}
          hint={props.usual.model ?? undefined}
          onSelect={() => props.onChange(null)}
        >
          {props.usual.name}
        </MenuItem>
        <Show when={providers().some(({ id }) => typed().startsWith(`${id}/`) && typed().length > id.length + 1)}>
          <MenuItem onSelect={() => props.onChange(typed())}>Use {typed()}</MenuItem>
        </Show>
        <For each={providers().filter(({ setUp }) => setUp)} keyed={({ id }) => id}>
          {(provider) => <Group {...props} provider={provider()} query={typed().toLowerCase()} />}
        </For>
      </div>
    </div>
  );
}

function Group(props: ModelPickerProps & { provider: ProviderView; query: string }): JSX.Element {
  const listed = resource<ListedModel[]>(() => `/providers/${props.provider.id}/models`);
  const found = createMemo(() => {
    const { defaultModel, fastModel } = props.provider;
    const all = new Set([defaultModel, fastModel, ...(listed() ?? []).map(({ id }) => id)]);
    return [...all].filter((model): model is string => Boolean(model?.toLowerCase().includes(props.query)));
  });
  return (
    <Show when={found().length > 0}>
      <fieldset>
        <legend>{props.provider.name}</legend>
        <For each={found().slice(0, MOST_LISTED)}>
          {(model) => (
            <MenuItem checked={model === props.value} onSelect={() => props.onChange(model)}>
              {modelName(model)}
            </MenuItem>
          )}
        </For>
        <Show when={found().length > MOST_LISTED}>
          <p class="muted">Type to find {found().length - MOST_LISTED} more</p>
        </Show>
      </fieldset>
    </Show>
  );
}
