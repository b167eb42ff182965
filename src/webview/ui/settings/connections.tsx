import type { JSX } from "@solidjs/web";
import { Import, Plug, Plus, RefreshCw } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { ConnectionsView } from "../../../server/routes/connections.ts";
import { api, Button, Callout, Card, EmptyState, resource, Screen, Section } from "../kit/index.ts";
import { AddServer, type Proposed, propose, Review } from "./connections/add.tsx";
import { Endpoint } from "./connections/endpoint.tsx";
import { Server } from "./connections/server.tsx";
import "./connections/connections.css";

export function Connections(): JSX.Element {
  const connections = resource<ConnectionsView>("/connections", "connections");
  const [adding, setAdding] = createSignal(false);
  const [imported, setImported] = createSignal<Proposed>();
  return (
    <Screen title="Connections" description="Give Mori the tools of any MCP server, and let other agents call on Mori.">
      <Section
        title="MCP servers"
        actions={
          <>
            <Button small variant="ghost" icon={RefreshCw} onClick={() => api("POST", "/connections/reload")}>
              Reload all
            </Button>
            <Show when={connections()?.canImport}>
              <Button small icon={Import} onClick={async () => setImported(await propose({ from: "claude-desktop" }))}>
                Import from Claude Desktop
              </Button>
            </Show>
            <Button small variant="primary" icon={Plus} onClick={() => setAdding(true)}>
              Add a server
            </Button>
          </>
        }
      >
        <Show when={connections.error() ?? connections()?.error}>
          {(error) => <Callout tone="danger">{error()}</Callout>}
        </Show>
        <Show when={connections()}>
          {(view) => (
            <>
              <Card>
                <For
                  each={view().servers}
                  keyed={(server) => server.name}
                  fallback={
                    <EmptyState
                      icon={Plug}
                      title="No servers yet"
                      text="Paste the config that a server publishes for Claude Desktop. It works here as it is."
                    />
                  }
                >
                  {(server) => <Server server={server()} />}
                </For>
              </Card>
              <p class="muted config-path">
                You can also edit <code>{view().file}</code> and choose Reload all.
              </p>
            </>
          )}
        </Show>
      </Section>
      <Endpoint />
      <Show when={adding()}>
        <AddServer onClose={() => setAdding(false)} />
      </Show>
      <Show when={imported()}>
        {(proposed) => (
          <Review proposed={proposed()} onClose={() => setImported(undefined)} onAdded={() => setImported(undefined)} />
        )}
      </Show>
    </Screen>
  );
}
