import type { JSX } from "@solidjs/web";
import { createSignal, For, Show } from "solid-js";
import type { LocalServer } from "../../../agent/providers/local.ts";
import type { ProviderView } from "../../../agent/providers/setup.ts";
import { ModelPicker } from "../composer/model-picker.tsx";
import {
  api,
  Button,
  Callout,
  Card,
  Dialog,
  Row,
  resource,
  Screen,
  Section,
  Select,
  StatusDot,
  toast,
} from "../kit/index.ts";
import { optionsOf, STAGES } from "../state/choices.ts";
import { overview, providers } from "../state/providers.ts";
import { saveSettings, settings } from "../state/settings.ts";
import { ProviderForm } from "./provider-form.tsx";
import { SettingField, SettingSwitch } from "./setting.tsx";

export function Models(): JSX.Element {
  const strong = (): string | null => (settings().model?.includes("/") ? (settings().model ?? null) : null);
  return (
    <Screen title="Models" description="Requests go straight from this machine to the provider, with your own key.">
      <Show when={overview()?.notice}>{(notice) => <Callout tone="warn">{notice()}</Callout>}</Show>
      <Card>
        <Row title="Strong model" description="Does the work, in every conversation that names no other.">
          <ModelPicker
            label="Strong model"
            class="as-field"
            value={strong()}
            usual={{ name: "Automatic", model: strong() ? null : overview()?.model }}
            onChange={(model) => saveSettings({ model })}
          />
        </Row>
        <Row title="Fast model" description="For plain conversation and background jobs.">
          <ModelPicker
            label="Fast model"
            class="as-field"
            value={settings().fastModel ?? null}
            usual={{ name: "Automatic" }}
            onChange={(fastModel) => saveSettings({ fastModel })}
          />
        </Row>
        <SettingSwitch
          name="smartRouting"
          label="Smart routing"
          hint="Messages that need no tools go to the fast model."
        />
        <Select
          label="Stage"
          hint={`${STAGES[settings().stage].hint}.`}
          options={optionsOf(STAGES)}
          value={settings().stage}
          onChange={(stage) => saveSettings({ stage })}
        />
      </Card>
      <Providers />
      <Section title="Network">
        <Card>
          <SettingSwitch name="offline" label="Offline" hint="Keeps Mori's own requests on this machine." />
          <SettingField
            name="proxy"
            label="Proxy"
            hint="Otherwise the environment's is used."
            placeholder="http://proxy.example:8080"
          />
          <SettingField
            name="caFile"
            label="Company certificate"
            hint="A PEM file, trusted beside the system's."
            placeholder="/path/to/ca.pem"
          />
        </Card>
      </Section>
    </Screen>
  );
}

function Providers(): JSX.Element {
  const local = resource<LocalServer[]>("/providers/local", "providers");
  const [editing, setEditing] = createSignal<ProviderView>();
  const isReady = ({ id, local: isLocal, setUp }: ProviderView): boolean =>
    isLocal ? (local() ?? []).some((server) => server.id === id) : setUp;

  function status(provider: ProviderView): string | undefined {
    if (provider.local) return isReady(provider) ? `Running at ${provider.baseUrl}` : undefined;
    if (provider.keySource === "environment") return `Key from ${provider.keyVariable}`;
    return provider.setUp ? (provider.needsKey ? "Key stored" : (provider.baseUrl ?? "")) : undefined;
  }

  function connected({ name }: ProviderView): void {
    toast(`${name} works.`);
    setEditing(undefined);
  }

  return (
    <Section title="Providers and keys">
      <Card class="compact">
        <For each={providers()} keyed={({ id }) => id}>
          {(provider) => (
            <Row
              lead={
                <StatusDot
                  tone={isReady(provider()) ? "good" : "neutral"}
                  label={isReady(provider()) ? "Ready" : "Not set up"}
                />
              }
              title={provider().name}
              description={status(provider())}
            >
              <Show when={provider().keySource === "stored" || settings().baseUrls[provider().id]}>
                <Button
                  small
                  variant="ghost"
                  label={`Forget ${provider().name}`}
                  onClick={() => api("DELETE", `/providers/${provider().id}`)}
                >
                  Forget
                </Button>
              </Show>
              <Button
                small
                label={`${isReady(provider()) ? "Change" : "Set up"} ${provider().name}`}
                onClick={() => setEditing(provider())}
              >
                {isReady(provider()) ? "Change" : "Set up"}
              </Button>
            </Row>
          )}
        </For>
      </Card>
      <Show when={editing()} keyed>
        {(provider) => (
          <Dialog title={provider.name} onClose={() => setEditing(undefined)}>
            <ProviderForm full provider={provider} onConnected={() => connected(provider)} />
          </Dialog>
        )}
      </Show>
    </Section>
  );
}
