import type { JSX } from "@solidjs/web";
import { For, Show } from "solid-js";
import type { OutboxRow } from "../../../actions/messaging/outbox.ts";
import type { MessagingStatus } from "../../../server/messaging-setup.ts";
import { Badge, Card, dateTime, Row, resource, Screen, Section, type Tone } from "../kit/index.ts";
import { Discord, Telegram } from "./messaging/chats.tsx";
import { Email } from "./messaging/email.tsx";

const STATES: Record<OutboxRow["state"], { name: string; tone: Tone }> = {
  accepted: { name: "Sent", tone: "good" },
  refused: { name: "Not sent", tone: "danger" },
  uncertain: { name: "Uncertain", tone: "warn" },
};

export function Messaging(): JSX.Element {
  const status = resource<MessagingStatus>("/messaging", "messaging");
  return (
    <Screen title="Messaging" description="Mori shows you each message whole, and sends it only when you approve.">
      <Show when={status()}>
        {(now) => (
          <>
            <Email status={now()} />
            <Telegram status={now().telegram} />
            <Discord status={now().discord} />
            <Show when={now().outbox.length > 0}>
              <Section
                title="Outbox"
                description="An uncertain message may have arrived. Check before sending it again."
              >
                <Card class="compact">
                  <For each={now().outbox} keyed={({ id }) => id}>
                    {(row) => <Sent row={row()} />}
                  </For>
                </Card>
              </Section>
            </Show>
          </>
        )}
      </Show>
    </Screen>
  );
}

function Sent(props: { row: OutboxRow }): JSX.Element {
  const facts = (): unknown[] => [props.row.via === "email" && props.row.to, dateTime(props.row.at), props.row.detail];
  return (
    <Row title={props.row.summary} description={facts().filter(Boolean).join(" · ")}>
      <Badge tone={STATES[props.row.state].tone}>{STATES[props.row.state].name}</Badge>
    </Row>
  );
}
