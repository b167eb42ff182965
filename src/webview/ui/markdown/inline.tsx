import type { JSX } from "@solidjs/web";
import { Image } from "lucide";
import type { Links, MarkedToken, Token } from "marked";
import { createContext, createMemo, useContext } from "solid-js";
import { Icon, Link } from "../kit/index.ts";
import { inlineTokens } from "./blocks.ts";

/** The message's link definitions. */
export const Definitions = createContext<() => Links>();

export function Inline(props: { text: string }): JSX.Element {
  const links = useContext(Definitions);
  const text = createMemo(() => props.text);
  return <>{spans(inlineTokens(text(), text().includes("]") ? links() : {}))}</>;
}

function spans(tokens: Token[]): JSX.Element {
  return (tokens as MarkedToken[]).map(span);
}

function span(token: MarkedToken): JSX.Element {
  switch (token.type) {
    case "strong":
      return <strong>{spans(token.tokens)}</strong>;
    case "em":
      return <em>{spans(token.tokens)}</em>;
    case "del":
      return <del>{spans(token.tokens)}</del>;
    case "codespan":
      return <code>{token.text}</code>;
    case "br":
      return <br />;
    case "link":
      return <Link href={token.href.replaceAll("&amp;", "&")}>{spans(token.tokens)}</Link>;
    case "image":
      // Loading a picture would hand its address, and whatever was written into it, to a stranger.
      return (
        <Link href={token.href}>
          <Icon of={Image} /> {token.text || "Picture"}
        </Link>
      );
    case "escape":
      return token.text;
    default:
      // Tables have no other way to break a line.
      return token.raw.split(/<br ?\/?>/).flatMap((text, index) => (index > 0 ? [<br />, decode(text)] : decode(text)));
  }
}

function decode(text: string): string {
  return text.replace(/&#?\w+;/g, (entity) => {
    const holder = document.createElement("textarea");
    holder.innerHTML = entity;
    return holder.value;
  });
}
