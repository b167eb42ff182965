import type { JSX } from "@solidjs/web";
import { createEffect, createMemo, createSignal, Show } from "solid-js";
import type { MessagingStatus, Source } from "../../../../server/messaging-setup.ts";
import { api, Button, Card, CopyButton, confirm, Field, Link, Row, Section, StatusDot } from "../../kit/index.ts";
import { TestedRow } from "./tested.tsx";

interface Pairing {
  code: string;
  bot: string;
}

function Credential(props: { via: string; field: string; label: string; hint: string; source: Source }): JSX.Element {
  const save = (value: string): Promise<unknown> => api("PUT", `/messaging/${props.via}`, { [props.field]: value });
  return (
    <Show
      when={props.source}
      fallback={<Field label={props.label} hint={props.hint} type="password" onChange={save} />}
    >
      <TestedRow
        title={props.label}
        description={props.source === "stored" ? "Saved." : "Taken from the environment."}
        test={{ via: props.via }}
      >
        <Show when={props.source === "stored"}>
          <Button small label={`Remove the ${props.label}`} onClick={() => save("")}>
            Remove
          </Button>
        </Show>
      </TestedRow>
    </Show>
  );
}

export function Telegram(props: { status: MessagingStatus["telegram"] }): JSX.Element {
  return (
    <Section title="Telegram" description="Give Mori tasks, get files and answer approvals from your phone.">
      <Card>
        <Credential
          via="telegram"
          field="token"
          label="Telegram bot token"
          hint="Write /newbot to @BotFather to get one."
          source={props.status.token}
        />
        <Show when={props.status.token}>
          <Phone status={props.status} />
        </Show>
      </Card>
    </Section>
  );
}

function Phone(props: { status: MessagingStatus["telegram"] }): JSX.Element {
  const [pairing, setPairing] = createSignal<Pairing>();
  const paired = createMemo(() => props.status.paired);
  createEffect(paired, () => void setPairing(undefined));
  const title = (): string => (paired() ? `Paired with ${paired()}` : "No chat is paired");

  async function unpair(): Promise<void> {
    if (
      await confirm({ title: "Unpair the chat?", text: "Mori will ignore it, and send it nothing.", action: "Unpair" })
    )
      await api("DELETE", "/messaging/phone");
  }
  const pair = (
    <Button small onClick={async () => setPairing(await api<Pairing>("POST", "/messaging/phone"))}>
      {pairing() ? "New code" : "Get a pairing code"}
    </Button>
  );
  return (
    <>
      <Row
        lead={<StatusDot tone={props.status.trouble ? "warn" : paired() ? "good" : "neutral"} label={title()} />}
        title={title()}
        description={
          props.status.trouble ?? "The paired chat can do all that you can do here. Everyone else is ignored."
        }
      >
        <Show when={paired()} fallback={pair}>
          <Button small onClick={unpair}>
            Unpair
          </Button>
        </Show>
      </Row>
      <Show when={pairing()}>
        {(given) => (
          <Row
            title={<code>{given().code}</code>}
            description={
              <>
                Send this to <Link href={`https://t.me/${given().bot}?start=${given().code}`}>@{given().bot}</Link>. It
                works once, for ten minutes.
              </>
            }
          >
            <CopyButton text={given().code} label="Copy the code" />
          </Row>
        )}
      </Show>
    </>
  );
}

export function Discord(props: { status: MessagingStatus["discord"] }): JSX.Element {
  return (
    <Section title="Discord" description="A webhook posts to one channel. A bot can post wherever it is a member.">
      <Card>
        <Credential
          via="discord"
          field="webhook"
          label="Discord webhook"
          hint="In the channel's settings, under Integrations."
          source={props.status.webhook}
        />
        <Credential
          via="discord"
          field="token"
          label="Discord bot token"
          hint="In place of a webhook, or beside it."
          source={props.status.token}
        />
        <Show when={props.status.token}>
          <Field
            label="Channel id"
            hint="Where the bot posts when there is no webhook."
            value={props.status.channel}
            onChange={(channel) => api("PUT", "/messaging/discord", { channel })}
          />
        </Show>
      </Card>
    </Section>
  );
}
