// Markdown becomes elements, never markup, so whatever a model, a page or a tool wrote stays text.
import { Dynamic, type JSX } from "@solidjs/web";
import { Circle, CircleCheck } from "lucide";
import type { MarkedToken, Token, Tokens } from "marked";
import { createEffect, createMemo, createSignal, For, Show, untrack } from "solid-js";
import { CopyButton, Icon, scrollable } from "../kit/index.ts";
import { createSplitter, pieces } from "./blocks.ts";
import { Code } from "./code.tsx";
import { Definitions, Inline } from "./inline.tsx";
import { paced } from "./pace.ts";
import "./markdown.css";

const CHARACTERS_A_STEP = 1200;
/** Past this, columns no longer fit their content, which would lay out every row again for each new one. */
const FITTED_ROWS = 100;
const DEEPEST = 24;

/** With `arriving`, and whenever the text grows, it is drawn a part each frame, so that no burst holds up the page. */
export function Markdown(props: { text: string; arriving?: boolean }): JSX.Element {
  const split = createSplitter();
  const [drawn, setDrawn] = createSignal(untrack(() => (props.arriving ? 0 : props.text.length)));
  const behind = createMemo(() => drawn() !== props.text.length);
  createEffect(behind, (isBehind) => {
    if (!isBehind) return;
    return paced(() => {
      setDrawn((length) => Math.min(props.text.length, length + CHARACTERS_A_STEP));
      return true;
    });
  });

  const text = createMemo(() => props.text.slice(0, drawn()));
  const blocks = createMemo(() => split(text()));
  const links = createMemo(
    () => Object.fromEntries(blocks().flatMap((block) => (block.type === "def" ? [[block.tag, block]] : []))),
    { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );
  return (
    <Definitions value={links}>
      <div class="markdown">
        <Blocks tokens={blocks()} depth={0} />
      </div>
    </Definitions>
  );
}

function Blocks(props: { tokens: Token[]; depth: number }): JSX.Element {
  return (
    <For each={props.tokens.filter(({ type }) => !["space", "def", "checkbox"].includes(type))} keyed={false}>
      {(token) => {
        const type = createMemo(() => (props.depth > DEEPEST ? "plain" : token().type));
        return <>{block(type(), token as () => MarkedToken, props.depth + 1)}</>;
      }}
    </For>
  );
}

/** Called again only when the type changes, so a growing block keeps its elements and any selection in them. */
function block(type: string, token: () => MarkedToken, depth: number): JSX.Element {
  const as = <T,>(): T => token() as T;
  switch (type) {
    case "heading":
      return (
        // The pane's title is the h2, and a model's own levels skip as they please.
        <h3 data-level={as<Tokens.Heading>().depth}>
          <Inline text={as<Tokens.Heading>().text} />
        </h3>
      );
    case "code":
      return <Code text={as<Tokens.Code>().text} language={as<Tokens.Code>().lang} />;
    case "blockquote":
      return (
        <blockquote>
          <Blocks tokens={as<Tokens.Blockquote>().tokens} depth={depth} />
        </blockquote>
      );
    case "list":
      return <List list={as<Tokens.List>()} depth={depth} />;
    case "table":
      return <Table table={as<Tokens.Table>()} />;
    case "hr":
      return <hr />;
    case "paragraph":
    case "text":
      return (
        <For each={pieces(as<Tokens.Text>().text ?? "", ["\n", ". ", "。", " "])} keyed={false}>
          {(piece, index) => (
            <p class={{ continued: index > 0 }} dir="auto">
              <Inline text={piece()} />
            </p>
          )}
        </For>
      );
    default:
      return <p>{token().raw}</p>;
  }
}

function List(props: { list: Tokens.List; depth: number }): JSX.Element {
  return (
    <Dynamic
      component={props.list.ordered ? "ol" : "ul"}
      start={props.list.start === "" ? undefined : props.list.start}
    >
      <For each={props.list.items} keyed={false}>
        {(latest) => {
          const item = createMemo(latest, { equals: (a, b) => a.raw === b.raw });
          return (
            <li class={{ task: item().task, done: !!item().checked }}>
              <Show when={item().task}>
                <Icon of={item().checked ? CircleCheck : Circle} />
                <span class="unseen">{item().checked ? "Done: " : "To do: "}</span>
              </Show>
              <Blocks tokens={item().tokens} depth={props.depth} />
            </li>
          );
        }}
      </For>
    </Dynamic>
  );
}

function Table(props: { table: Tokens.Table }): JSX.Element {
  const cells = (row: () => Tokens.TableCell[], tag: "th" | "td"): JSX.Element => {
    const same = createMemo(row, {
      equals: (a, b) => a.length === b.length && a.every((c, i) => c.text === b[i]?.text && c.align === b[i].align),
    });
    return (
      <tr>
        {same().map(({ text, align }) =>
          tag === "th" && text ? (
            <th data-align={align}>
              <Inline text={text} />
            </th>
          ) : (
            <td data-align={align}>
              <Inline text={text} />
            </td>
          ),
        )}
      </tr>
    );
  };
  return (
    <div class="table">
      <div class="table-scroll" ref={scrollable}>
        <table
          class={{ long: props.table.rows.length > FITTED_ROWS }}
          style={{ "--columns": props.table.header.length }}
        >
          <thead>{cells(() => props.table.header, "th")}</thead>
          <tbody>
            <For each={props.table.rows} keyed={false}>
              {(row) => cells(row, "td")}
            </For>
          </tbody>
        </table>
      </div>
      <CopyButton text={props.table.raw.trim()} label="Copy table" />
    </div>
  );
}
