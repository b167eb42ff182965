import type { JSX } from "@solidjs/web";
import { createSignal, Show } from "solid-js";
import type { Tested } from "../../../../server/messaging-setup.ts";
import { api, Button, Callout, Row } from "../../kit/index.ts";

/** A connection's row with its Test button, and beneath it what the test found. */
export function TestedRow(props: {
  title: string;
  description: string;
  test: { via: string; account?: string };
  children?: JSX.Element;
}): JSX.Element {
  const [result, setResult] = createSignal<Tested>();
  async function test(): Promise<void> {
    setResult(undefined);
    setResult(await api<Tested>("POST", "/messaging/test", props.test));
  }
  return (
    <>
      <Row title={props.title} description={props.description}>
        <Button small label={`Test ${props.test.account ?? props.test.via}`} onClick={test}>
          Test
        </Button>
        {props.children}
      </Row>
      <Show when={result()}>
        {(found) => (
          <div role="status">
            <Callout tone={found().ok ? "good" : "danger"}>{found().text}</Callout>
          </div>
        )}
      </Show>
    </>
  );
}
