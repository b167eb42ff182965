import type { JSX } from "@solidjs/web";
import { Show } from "solid-js";
import { nativeWindow } from "../api/native.ts";
import { Card, Field, Screen, Section, Select, Switch } from "../kit/index.ts";
import { saveSettings, settings } from "../state/settings.ts";

const THEMES = [
  { value: "system", label: "Same as the system" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
] as const;

export function General(): JSX.Element {
  return (
    <Screen title="General" description="How Mori looks, and how it talks to you.">
      <Section title="Appearance">
        <Card>
          <Select
            label="Theme"
            value={settings().theme}
            options={THEMES}
            onChange={(theme) => saveSettings({ theme })}
          />
          <Show when={nativeWindow || settings().softwareRendering}>
            <Switch
              label="Software rendering"
              hint="For a window that flickers or stays blank. Applies from the next start."
              checked={settings().softwareRendering}
              onChange={(softwareRendering) => saveSettings({ softwareRendering })}
            />
          </Show>
        </Card>
      </Section>
      <Section
        title="Persona"
        description="Standing instructions on tone, language and habits, for every conversation."
      >
        <Field
          bare
          label="Persona"
          rows={6}
          placeholder="Be brief. Use British spelling and metric units."
          value={settings().persona}
          onChange={(persona) => saveSettings({ persona })}
        />
      </Section>
    </Screen>
  );
}
