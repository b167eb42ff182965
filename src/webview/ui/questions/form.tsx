// The fields that an MCP server asks for: a JSON Schema of flat properties.
import type { JSX } from "@solidjs/web";
import { For } from "solid-js";
import { Field, Select, Switch } from "../kit/index.ts";

interface Choices {
  enum?: string[];
  enumNames?: string[];
  oneOf?: { const: string; title?: string }[];
  anyOf?: { const: string; title?: string }[];
}

interface Property extends Choices {
  type?: string;
  title?: string;
  description?: string;
  format?: string;
  default?: unknown;
  items?: Choices;
}

export interface FormSchema {
  properties?: Record<string, Property>;
  required?: string[];
}

export type Values = Record<string, unknown>;

const TYPES = { email: "email", uri: "url", date: "date", "date-time": "datetime-local" } as const;

/** A switch that nobody touched says no. */
export function defaultsOf({ properties = {} }: FormSchema): Values {
  return Object.fromEntries(
    Object.entries(properties).map(([name, field]) => [
      name,
      field.default ?? (field.type === "boolean" ? false : undefined),
    ]),
  );
}

function optionsOf({
  enum: values,
  enumNames,
  oneOf,
  anyOf,
}: Choices = {}): { value: string; label: string }[] | undefined {
  return (
    (oneOf ?? anyOf)?.map((option) => ({ value: option.const, label: option.title ?? option.const })) ??
    values?.map((value, index) => ({ value, label: enumNames?.[index] ?? value }))
  );
}

export function Form(props: { schema: FormSchema; values: Values; onChange(values: Values): void }): JSX.Element {
  function control(name: string, field: Property): JSX.Element {
    const required = props.schema.required?.includes(name);
    const named = { label: field.title ?? name, hint: field.description };
    const set = (value: unknown): void => props.onChange({ ...props.values, [name]: value === "" ? undefined : value });
    const options = optionsOf(field);
    if (field.type === "boolean") return <Switch {...named} checked={props.values[name] === true} onChange={set} />;
    if (options) {
      const choices = [{ value: "", label: required ? "Choose one" : "None" }, ...options];
      return <Select {...named} options={choices} value={String(props.values[name] ?? "")} onChange={set} />;
    }
    if (field.type === "array") {
      const chosen = (): string[] => (props.values[name] as string[] | undefined) ?? [];
      const toggle = (value: string): void =>
        set(chosen().includes(value) ? chosen().filter((other) => other !== value) : [...chosen(), value]);
      return (
        <fieldset class="field">
          <legend>{named.label}</legend>
          <p class="muted">{named.hint}</p>
          <For each={optionsOf(field.items)}>
            {({ value, label }) => (
              <label class="check">
                <input type="checkbox" checked={chosen().includes(value)} onChange={() => toggle(value)} /> {label}
              </label>
            )}
          </For>
        </fieldset>
      );
    }
    const type =
      field.type === "number" || field.type === "integer" ? "number" : TYPES[field.format as keyof typeof TYPES];
    const read = (text: string): unknown =>
      text && (type === "number" ? Number(text) : type === "datetime-local" ? new Date(text).toISOString() : text);
    return (
      <Field
        {...named}
        type={type}
        required={required}
        value={String(field.default ?? "")}
        onInput={(text) => set(read(text))}
      />
    );
  }
  return <For each={Object.entries(props.schema.properties ?? {})}>{([name, field]) => control(name, field)}</For>;
}
