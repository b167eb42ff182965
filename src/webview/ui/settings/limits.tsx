import type { JSX } from "@solidjs/web";
import { Show } from "solid-js";
import type { Spending } from "../../../agent/spending.ts";
import { cost } from "../composer/meter.tsx";
import { Card, count, Row, resource, Screen, Section } from "../kit/index.ts";
import { SettingField } from "./setting.tsx";

export function Limits(): JSX.Element {
  const spending = resource<Spending>("/spending", "settings", "sessions");
  return (
    <Screen title="Limits" description="At a spending limit Mori stops, and asks whether to go on.">
      <Section title="Spending">
        <Card>
          <Show when={spending()}>
            {(today) => (
              <Row
                title={`Today: ${cost(today())}`}
                description={`${count(today().input + today().output)} tokens in ${today().calls} requests`}
              >
                <span class="spent" style={{ "--share": `${(100 * today().cost) / today().limitDollars}%` }} />
              </Row>
            )}
          </Show>
          <SettingField name="turnLimitDollars" label="Dollars a turn" />
          <SettingField name="dayLimitDollars" label="Dollars a day" />
          <SettingField name="turnLimitTokens" label="Tokens a turn" hint="For models whose price is unknown." />
          <SettingField name="dayLimitTokens" label="Tokens a day" hint="For models whose price is unknown." />
        </Card>
      </Section>
      <Section title="Undo" description="Mori keeps copies of the files that it changes, and drops the oldest first.">
        <Card>
          <SettingField name="undoDays" label="Days to keep them" />
          <SettingField name="undoMegabytes" label="Megabytes at most" />
        </Card>
      </Section>
      <Section title="Providers">
        <Card>
          <SettingField name="silenceSeconds" label="Seconds of silence" hint="How long a provider may send nothing." />
          <SettingField name="retries" label="Retries" hint="When a provider is busy or down." />
        </Card>
      </Section>
    </Screen>
  );
}
