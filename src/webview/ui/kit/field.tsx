import type { JSX } from "@solidjs/web";
import { ChevronsUpDown } from "lucide";
import { createMemo, createSignal, createUniqueId, For, Show } from "solid-js";
import { Icon } from "./icon.tsx";
import { attempt } from "./toast.tsx";
import "./field.css";

interface Labelled {
  label: string;
  hint?: JSX.Element;
  /** The label is there for screen readers alone. */
  bare?: boolean;
  disabled?: boolean;
}

/** Directly inside a `Card`, the label stands to the left of its control; elsewhere, above it. */
function Labelled(props: Labelled & { class?: string; control(id: string): JSX.Element }): JSX.Element {
  const id = createUniqueId();
  return (
    <div class={["field", props.class]}>
      <div class={props.bare ? "unseen" : "field-text"}>
        <label for={id}>{props.label}</label>
        <p id={`${id}-hint`} class="muted">
          {props.hint}
        </p>
      </div>
      {props.control(id)}
    </div>
  );
}

interface FieldProps extends Labelled {
  value?: string | number;
  type?: "text" | "password" | "number" | "url" | "email" | "search" | "date" | "time" | "datetime-local";
  /** Makes it a text area of this many lines. */
  rows?: number;
  mono?: boolean;
  placeholder?: string;
  required?: boolean;
  autofocus?: boolean;
  /** On each keystroke. */
  onInput?(value: string): void;
  /** On Enter or on leaving the field, if it changed. A rejection shows as a toast. */
  onChange?(value: string): unknown;
}

export function Field(props: FieldProps): JSX.Element {
  // Through a memo, so that a refetch of the same value leaves what is being typed alone.
  const given = createMemo(() => String(props.value ?? ""));
  const [draft, setDraft] = createSignal(() => given());
  const shared = (id: string) => ({
    id,
    class: ["input", { mono: !!props.mono }],
    "aria-describedby": `${id}-hint`,
    autocomplete: "off" as const,
    placeholder: props.placeholder,
    required: props.required,
    disabled: props.disabled,
    autofocus: props.autofocus,
    onInput({ currentTarget: { value } }: { currentTarget: { value: string } }) {
      setDraft(value);
      props.onInput?.(value);
    },
    onChange: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      attempt(() => props.onChange?.(value)),
  });
  return (
    <Labelled
      {...props}
      class={props.rows ? "tall" : props.type === "number" ? "short" : undefined}
      control={(id) => (
        <Show when={props.rows} fallback={<input {...shared(id)} type={props.type} step="any" value={draft()} />}>
          <textarea {...shared(id)} rows={props.rows} value={draft()} />
        </Show>
      )}
    />
  );
}

interface SelectProps<Value extends string> extends Labelled {
  value: Value | undefined;
  options: readonly { value: Value; label: string }[];
  onChange(value: Value): unknown;
}

export function Select<Value extends string>(props: SelectProps<Value>): JSX.Element {
  async function change(select: HTMLSelectElement): Promise<void> {
    if (!(await attempt(() => props.onChange(select.value as Value)))) select.value = props.value ?? "";
  }
  return (
    <Labelled
      {...props}
      control={(id) => (
        <span class="select">
          <select
            id={id}
            class="input"
            aria-describedby={`${id}-hint`}
            disabled={props.disabled}
            onChange={(event) => change(event.currentTarget)}
          >
            <For each={props.options} keyed={(option) => option.value}>
              {(option) => (
                <option value={option().value} selected={option().value === props.value}>
                  {option().label}
                </option>
              )}
            </For>
          </select>
          <Icon of={ChevronsUpDown} />
        </span>
      )}
    />
  );
}

export function Switch(props: Labelled & { checked: boolean; onChange(checked: boolean): unknown }): JSX.Element {
  return (
    <Labelled
      {...props}
      class="beside"
      control={(id) => (
        <button
          id={id}
          type="button"
          role="switch"
          class="switch"
          aria-checked={props.checked ? "true" : "false"}
          aria-describedby={`${id}-hint`}
          disabled={props.disabled}
          onClick={() => attempt(() => props.onChange(!props.checked))}
        />
      )}
    />
  );
}
