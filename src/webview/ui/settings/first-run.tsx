import type { JSX } from "@solidjs/web";
import { Cpu } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { ListedModel } from "../../../agent/providers/listing.ts";
import type { LocalServer } from "../../../agent/providers/local.ts";
import type { ProviderView } from "../../../agent/providers/setup.ts";
import { Button, Callout, Card, Icon, Logo, Row, resource } from "../kit/index.ts";
import { overview, providers } from "../state/providers.ts";
import { saveSettings, settings } from "../state/settings.ts";
import { ProviderForm } from "./provider-form.tsx";
import "./first-run.css";

const MOST_LOCAL_MODELS = 4;

export function FirstRun(): JSX.Element {
  const [chosen, setChosen] = createSignal("anthropic");
  const local = resource<LocalServer[]>("/providers/local");
  const found = () =>
    (local() ?? []).flatMap((server) => server.models.slice(0, MOST_LOCAL_MODELS).map((model) => ({ server, model })));

  async function begin({ id, name, defaultModel }: ProviderView, [first]: ListedModel[]): Promise<void> {
    if (!defaultModel && !first) throw new Error(`${name} answers, but lists no model. Load one there, and try again.`);
    await saveSettings({ model: defaultModel ? id : first?.id });
  }

  return (
    <div class="screen">
      <div class="first-run">
        <div>
          <Logo />
          <h1>Welcome to Mori</h1>
          <p>
            Hand it real work. It checks what it did, and you can undo it. First, choose the model that it thinks with.
          </p>
        </div>
        <Show when={(settings().model || settings().offline) && overview()?.notice}>
          {(notice) => <Callout tone="warn">{notice()}</Callout>}
        </Show>
        <Card>
          <For each={found()}>
            {({ server, model }) => (
              <Row
                lead={<Icon of={Cpu} />}
                title={model.name}
                description={`Found in ${server.name} on this machine. No key needed.`}
              >
                <Button label={`Use ${model.name}`} onClick={() => saveSettings({ model: model.id })}>
                  Use
                </Button>
              </Row>
            )}
          </For>
        </Card>
        <fieldset class="provider-choices" aria-label="Provider">
          <For each={providers()} keyed={({ id }) => id}>
            {(provider) => (
              <label>
                <input
                  type="radio"
                  name="provider"
                  checked={provider().id === chosen()}
                  onChange={() => setChosen(provider().id)}
                />
                {provider().name}
              </label>
            )}
          </For>
        </fieldset>
        <For each={providers().filter(({ id }) => id === chosen())} keyed={({ id }) => id}>
          {(provider) => <ProviderForm provider={provider()} onConnected={(models) => begin(provider(), models)} />}
        </For>
        <p class="muted">Your key is kept on this machine, and goes only to its provider.</p>
      </div>
    </div>
  );
}
