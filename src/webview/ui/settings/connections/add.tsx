import type { JSX } from "@solidjs/web";
import { createMemo, createSignal, For, Show } from "solid-js";
import type { Proposal } from "../../../../server/routes/connections.ts";
import { api, Badge, Button, Callout, Dialog, Field } from "../../kit/index.ts";

type Source = { name: string; config: string } | { from: "claude-desktop" };

export interface Proposed {
  source: Source;
  servers: Proposal[];
}

const EXAMPLE = `{
  "command": "npx",
  "args": ["-y", "@modelcontextprotocol/server-filesystem", "/path/to/a/folder"]
}`;

export async function propose(source: Source): Promise<Proposed> {
  return { source, servers: await api<Proposal[]>("POST", "/connections/preview", source) };
}

export function AddServer(props: { onClose(): void }): JSX.Element {
  const [name, setName] = createSignal("");
  const [config, setConfig] = createSignal("");
  const [proposed, setProposed] = createSignal<Proposed>();
  return (
    <>
      <Show when={!proposed()}>
        <Dialog
          wide
          title="Add a server"
          onClose={props.onClose}
          onSubmit={async () => setProposed(await propose({ name: name(), config: config() }))}
          footer={
            <>
              <Button onClick={props.onClose}>Cancel</Button>
              <Button variant="primary" type="submit">
                Continue
              </Button>
            </>
          }
        >
          <Field
            autofocus
            label="Name"
            hint="Leave it empty if the config has one."
            placeholder="filesystem"
            value={name()}
            onInput={setName}
          />
          <Field
            mono
            required
            label="Config"
            hint="One server, a whole mcpServers block, or just an address."
            rows={9}
            placeholder={EXAMPLE}
            value={config()}
            onInput={setConfig}
          />
        </Dialog>
      </Show>
      <Show when={proposed()}>
        {(shown) => <Review proposed={shown()} onClose={() => setProposed(undefined)} onAdded={props.onClose} />}
      </Show>
    </>
  );
}

/** Shows the whole of what would run. Nothing is saved or started before the person agrees. */
export function Review(props: { proposed: Proposed; onClose(): void; onAdded(): void }): JSX.Element {
  // What is pasted replaces a server of the same name; an import leaves that one alone.
  const replace = createMemo(() => "config" in props.proposed.source);
  const only = createMemo(() =>
    props.proposed.servers.filter(({ error, exists }) => !error && (replace() || !exists)).map(({ name }) => name),
  );
  async function add(): Promise<void> {
    await api("POST", "/connections", { ...props.proposed.source, only: only(), replace: replace() });
    props.onAdded();
  }
  return (
    <Dialog
      wide
      title={
        only().length > 1
          ? `Start these ${only().length} servers?`
          : only().length === 1
            ? "Start this server?"
            : "Nothing to add"
      }
      onClose={props.onClose}
      onSubmit={add}
      footer={
        <>
          <Button onClick={props.onClose}>Cancel</Button>
          <Button variant="primary" type="submit" disabled={only().length === 0}>
            Add and start
          </Button>
        </>
      }
    >
      <For each={props.proposed.servers}>
        {(server) => (
          <div class="proposal">
            <div class="cluster">
              <strong>{server.name}</strong>
              <Show when={server.exists}>
                <Badge tone={replace() ? "warn" : "neutral"}>
                  {replace() ? "Replaces the one you have" : "Already here"}
                </Badge>
              </Show>
            </div>
            <Show when={server.error} fallback={<pre class="config-text">{server.target}</pre>}>
              <Callout tone="danger">{server.error}</Callout>
            </Show>
          </div>
        )}
      </For>
      <p class="muted">
        A command runs on this computer with your rights, each time Mori starts. Add only what you trust.
      </p>
    </Dialog>
  );
}
