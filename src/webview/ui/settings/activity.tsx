import type { JSX } from "@solidjs/web";
import { MessageSquare, ScrollText } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { JournalRow } from "../../../actions/journal.ts";
import { OUTCOMES } from "../chat/outcomes.ts";
import { Badge, Button, Card, dateTime, EmptyState, IconButton, onEvent, Row, resource, Screen } from "../kit/index.ts";
import { openConversation } from "../state/deck.ts";
import { sessions } from "../state/sessions.ts";

const PAGE = 100;
const CALLERS: Record<JournalRow["caller"], string> = { model: "Mori", person: "You", mcp: "An MCP client" };

export function Activity(): JSX.Element {
  /** The id that each page so far began before. */
  const [trail, setTrail] = createSignal<number[]>([]);
  const rows = resource<JournalRow[]>(
    () => `/activity?limit=${PAGE}${trail().length > 0 ? `&before=${trail().at(-1)}` : ""}`,
    "undo",
  );
  onEvent((event) => event.type === "entry" && event.entry.kind === "result" && rows.refetch());

  const paging = (
    <Show when={trail().length > 0 || rows()?.length === PAGE}>
      <Button small disabled={trail().length === 0} onClick={() => setTrail(trail().slice(0, -1))}>
        Newer
      </Button>
      <Button small disabled={rows()?.length !== PAGE} onClick={() => setTrail([...trail(), rows()?.at(-1)?.id ?? 0])}>
        Older
      </Button>
    </Show>
  );
  return (
    <Screen title="Activity" description="Every action that was taken or refused, the newest first." actions={paging}>
      <Card class="compact">
        <For
          each={rows()}
          keyed={({ id }) => id}
          fallback={
            rows() && <EmptyState icon={ScrollText} title="Nothing yet" text="What Mori does will be recorded here." />
          }
        >
          {(row) => <Logged row={row()} />}
        </For>
      </Card>
    </Screen>
  );
}

function Logged(props: { row: JournalRow }): JSX.Element {
  const facts = (): string[] => [
    CALLERS[props.row.caller],
    dateTime(props.row.at),
    props.row.approval && "approved by you",
    props.row.detail.slice(0, 300),
  ];
  return (
    <Row title={props.row.summary} description={facts().filter(Boolean).join(" · ")}>
      <Badge tone={OUTCOMES[props.row.status].tone}>{OUTCOMES[props.row.status].name}</Badge>
      <Show when={sessions()?.some(({ id }) => id === props.row.session)}>
        <IconButton
          small
          icon={MessageSquare}
          label="Open its conversation"
          onClick={() => openConversation(props.row.session)}
        />
      </Show>
    </Row>
  );
}
