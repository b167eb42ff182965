import type { JSX } from "@solidjs/web";
import { RefreshCw } from "lucide";
import { Show } from "solid-js";
import type { EndpointView } from "../../../../server/routes/connections.ts";
import {
  api,
  Callout,
  Card,
  CopyButton,
  confirm,
  Field,
  IconButton,
  Row,
  resource,
  Section,
  Switch,
} from "../../kit/index.ts";
import { saveSettings } from "../../state/settings.ts";

const MASK = "••••••••••••••••";

export function Endpoint(): JSX.Element {
  const endpoint = resource<EndpointView>("/mcp-server", "connections", "settings");
  const access = resource<{ token: string }>(() => endpoint()?.url && "/mcp-server/token", "connections");
  const setup = (token: string): string =>
    `claude mcp add --transport http mori ${endpoint()?.url} --header "Authorization: Bearer ${token}"`;

  async function renew(): Promise<void> {
    const text = "Agents that use the old token are locked out at once.";
    if (!(await confirm({ title: "Make a new token?", text, action: "Replace" }))) return;
    await api("POST", "/mcp-server/token");
    await access.refetch();
  }

  return (
    <Section
      title="Mori as a server"
      description="Other agents on this computer can read your shared folders, board and goals, and leave tasks in your Inbox. They cannot run, write or send anything."
    >
      <Show when={endpoint.error() ?? endpoint()?.error}>{(error) => <Callout tone="danger">{error()}</Callout>}</Show>
      <Card>
        <Switch
          label="Serve MCP"
          hint={endpoint()?.url}
          checked={endpoint()?.enabled ?? false}
          onChange={(enabled) => api("PATCH", "/mcp-server", { enabled })}
        />
        <Show when={endpoint()?.url && access()?.token}>
          {(token) => (
            <>
              <Row title="Token" description={MASK}>
                <IconButton small icon={RefreshCw} label="Make a new token" onClick={renew} />
                <CopyButton label="Copy the token" text={token()} />
              </Row>
              <div class="server-part">
                <Row title="Connect Claude Code" description="Run this once in a terminal. The copy holds the token.">
                  <CopyButton label="Copy the command" text={setup(token())} />
                </Row>
                <pre class="config-text">{setup(MASK)}</pre>
              </div>
            </>
          )}
        </Show>
        <Show when={endpoint()?.enabled}>
          <Field
            label="Port"
            type="number"
            value={endpoint()?.port}
            onChange={(port) => api("PATCH", "/mcp-server", { port: port ? Number(port) : 4519 })}
          />
          <Field
            mono
            label="Shared folders"
            hint="One a line. Hidden files and credentials in them stay closed."
            rows={3}
            value={endpoint()?.folders.join("\n")}
            onChange={(lines) =>
              saveSettings({ sharedFolders: lines.split("\n").flatMap((line) => line.trim() || []) })
            }
          />
        </Show>
      </Card>
    </Section>
  );
}
