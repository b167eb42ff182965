import type { JSX } from "@solidjs/web";
import { For } from "solid-js";
import type { StoredGrant } from "../../../actions/gate/grants.ts";
import { ago, api, attempt, Button, Card, Icon, Row, resource, Screen, Section } from "../kit/index.ts";
import { LEVELS, optionsOf } from "../state/choices.ts";
import { saveSettings, settings } from "../state/settings.ts";
import { SettingField, SettingSwitch } from "./setting.tsx";

export function Permissions(): JSX.Element {
  const grants = resource<StoredGrant[]>("/grants", "grants");
  const sandbox = resource<{ detail: string }>("/sandbox", "settings");
  return (
    <Screen title="Permissions" description="What Mori may do without asking. A conversation can choose its own level.">
      <Card>
        <For each={optionsOf(LEVELS)}>
          {({ value, name, hint, icon }) => (
            <label class="row">
              <Icon of={icon} />
              <span class="row-text">
                <span class="row-title">{name}</span>
                <br />
                <span class="muted">{hint}.</span>
              </span>
              <input
                type="radio"
                name="level"
                checked={settings().level === value}
                onChange={() => attempt(() => saveSettings({ level: value }))}
              />
            </label>
          )}
        </For>
      </Card>
      <Card>
        <SettingSwitch
          name="agentMode"
          label="Agent mode"
          hint="With this off, Mori only talks: it is offered no tools at all."
        />
        <SettingSwitch
          name="sandbox"
          label="Sandbox"
          hint={sandbox()?.detail ?? "Confines the commands that run without your approval."}
        />
        <SettingField
          name="approvalMinutes"
          label="Minutes to wait for an answer"
          hint="After that, the answer is no."
        />
      </Card>
      <Section title="Always allowed" description="The approvals that you asked Mori to remember.">
        <Card>
          <For each={grants()} fallback={<p class="muted">None. Tick “Always allow” in an approval to add one.</p>}>
            {({ id, label, job, at }) => (
              <Row title={label} description={`${job ? "For one scheduled job, granted" : "Granted"} ${ago(at)}`}>
                <Button small label={`Revoke ${label}`} onClick={() => api("DELETE", `/grants/${id}`)}>
                  Revoke
                </Button>
              </Row>
            )}
          </For>
        </Card>
      </Section>
    </Screen>
  );
}
