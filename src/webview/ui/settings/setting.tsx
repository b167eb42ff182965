// Controls that are bound to one setting.
import type { JSX } from "@solidjs/web";
import type { Settings } from "../../../host/settings.ts";
import { Field, Switch } from "../kit/index.ts";
import { saveSettings, settings } from "../state/settings.ts";

interface Bound<Value> {
  name: { [Name in keyof Settings]-?: Settings[Name] extends Value ? Name : never }[keyof Settings];
  label: string;
  hint?: JSX.Element;
}

export function SettingSwitch(props: Bound<boolean>): JSX.Element {
  return <Switch {...props} checked={settings()[props.name]} onChange={(on) => saveSettings({ [props.name]: on })} />;
}

/** An emptied field puts the setting back to its default. */
export function SettingField(props: Bound<string | number | undefined> & { placeholder?: string }): JSX.Element {
  const isNumber = (): boolean => typeof settings()[props.name] === "number";
  const save = (text: string): Promise<void> =>
    saveSettings({ [props.name]: text ? (isNumber() ? Number(text) : text) : null });
  return (
    <Field
      {...props}
      type={isNumber() ? "number" : "text"}
      value={settings()[props.name]}
      onChange={(text) => save(text.trim())}
    />
  );
}
