import type { JSX } from "@solidjs/web";
import { createSignal, onSettled, Show } from "solid-js";
import type { ListedModel } from "../../../agent/providers/listing.ts";
import type { ProviderView } from "../../../agent/providers/setup.ts";
import { api, Button, Callout, Field, Link, messageOf, Spinner } from "../kit/index.ts";

interface ProviderFormProps {
  provider: ProviderView;
  /** It also offers another address for a provider that has its own. */
  full?: boolean;
  onConnected(models: ListedModel[]): unknown;
}

/** A key or an address, which is stored only once the provider has accepted it. A pasted key is tried at once. */
export function ProviderForm(props: ProviderFormProps): JSX.Element {
  const [state, setState] = createSignal<{ testing?: boolean; error?: string }>({});
  const given = { key: "", baseUrl: "" };
  const fromEnvironment = (): boolean => props.provider.keySource === "environment";

  async function connect(): Promise<void> {
    if (state().testing) return;
    setState({ testing: true });
    try {
      const body = { key: given.key.trim() || undefined, baseUrl: given.baseUrl.trim() || undefined };
      const { models } = await api<{ models: ListedModel[] }>("PUT", `/providers/${props.provider.id}`, body);
      await props.onConnected(models);
      setState({});
    } catch (error) {
      setState({ error: messageOf(error) });
    }
  }

  function press(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    void connect();
  }

  function paste({ target }: ClipboardEvent): void {
    // After the pasted text has reached the field.
    if ((target as HTMLInputElement).type === "password" && props.provider.needsKey) setTimeout(connect);
  }

  let form!: HTMLFieldSetElement;
  // Not away from the list of providers, while the keyboard is moving through it.
  onSettled(
    () => void (document.activeElement?.matches("[type=radio]:focus-visible") || form.querySelector("input")?.focus()),
  );

  return (
    <fieldset ref={form} class="stack provider-form" aria-label={props.provider.name} onKeyDown={press} onPaste={paste}>
      <Show when={!props.provider.needsKey}>
        <Address {...props} given={given} />
      </Show>
      <Field
        type="password"
        label={props.provider.needsKey ? `${props.provider.name} API key` : "API key, if it needs one"}
        autofocus={props.provider.needsKey}
        disabled={fromEnvironment()}
        placeholder={
          fromEnvironment()
            ? `From ${props.provider.keyVariable}`
            : props.provider.keySource
              ? "Stored. Paste another to replace it"
              : "Paste your key"
        }
        hint={
          <Show when={props.provider.keyPage}>
            {(page) => <Link href={page()}>Get a key from {props.provider.name}</Link>}
          </Show>
        }
        onInput={(key) => Object.assign(given, { key })}
      />
      <Show when={props.provider.needsKey && props.full}>
        <Address {...props} given={given} />
      </Show>
      <Show when={state().error}>{(error) => <Callout tone="danger">{error()}</Callout>}</Show>
      <Button variant="primary" onClick={connect}>
        <Show when={state().testing} fallback="Test and save">
          <Spinner /> Testing
        </Show>
      </Button>
    </fieldset>
  );
}

function Address(props: { provider: ProviderView; given: { baseUrl: string } }): JSX.Element {
  return (
    <Field
      label="Address"
      autofocus={!props.provider.needsKey}
      placeholder="https://example.com/v1"
      value={props.provider.baseUrl ?? ""}
      onInput={(baseUrl) => Object.assign(props.given, { baseUrl })}
    />
  );
}
