// Everything in this folder but `run.ts` runs inside the page, sent as source text. So each function stands alone:
// it may name types, its arguments and the page's globals, and nothing else of this program.

/** What the step under way has set off in this document. */
export interface Effects {
  /** Short timers that its events started. */
  timers: Set<number>;
  leadsTo?: "download" | "page";
  /** Its click would have landed on something else. */
  missed?: boolean;
  /** Aborts when the watch ends. */
  signal: AbortSignal;
  end(): void;
}

export interface Kit {
  /** Differs for each document. */
  id: number;
  refs: WeakMap<Element, number>;
  elements: Map<number, WeakRef<Element>>;
  /** Matches what is a control by its markup alone. */
  controls: string;
  effects?: Effects;
  /** The children as they are drawn, through shadow roots and slots. */
  childrenOf(node: Element): Iterable<Node>;
  /** "" for anything that is not a control. */
  roleOf(element: Element): string;
  textOf(node: Node): string;
  nameOf(element: Element): string;
  /** What a field holds, with passwords and card numbers hidden. */
  contentOf(element: Element): string;
}

export function createKit(): Kit {
  const roles =
    "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option combobox textbox searchbox slider spinbutton treeitem".split(
      " ",
    );
  const inputs: Record<string, string> = {
    hidden: "",
    submit: "button",
    button: "button",
    reset: "button",
    image: "button",
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    search: "searchbox",
    file: "upload",
  };
  const tags: Record<string, string> = { button: "button", summary: "button", select: "combobox", textarea: "textbox" };
  const tidy = (text: string | null | undefined): string => text?.replace(/\s+/g, " ").trim() ?? "";

  function childrenOf(node: Element): Iterable<Node> {
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return assigned.length > 0 ? assigned : (node.shadowRoot ?? node).childNodes;
  }

  function roleOf(element: Element): string {
    const tag = element.localName;
    if (tag === "input") return inputs[(element as HTMLInputElement).type] ?? "textbox";
    const role = element.getAttribute("role") ?? "";
    if (roles.includes(role)) return role;
    if (tag === "a") return element.hasAttribute("href") ? "link" : "";
    const editable = element.getAttribute("contenteditable");
    const isEditor = (editable !== null && editable !== "false") || (tag === "body" && document.designMode === "on");
    return isEditor ? "textbox" : (tags[tag] ?? "");
  }

  function spell(node: Node): string {
    if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
    if (!(node instanceof Element) || /^(select|textarea|style|script|noscript)$/.test(node.localName)) return "";
    if (node.localName === "svg")
      return ` ${node.getAttribute("aria-label") ?? node.querySelector("title")?.textContent ?? ""} `;
    const { display } = getComputedStyle(node);
    if (display === "none") return "";
    const text = within(node) || node.getAttribute("aria-label") || node.getAttribute("alt") || "";
    if (display === "table-cell" && node.nextElementSibling) return ` ${text} | `;
    return display === "inline" && !/^(br|img)$/.test(node.localName) ? text : ` ${text} `;
  }

  function within(element: Element): string {
    let text = "";
    for (const child of childrenOf(element)) text += spell(child);
    return text;
  }

  const textOf = (node: Node): string => tidy(node instanceof Element ? within(node) : node.nodeValue);

  function nameOf(element: Element): string {
    const attribute = (name: string): string => tidy(element.getAttribute(name));
    const root = element.getRootNode() as Document;
    const ids = attribute("aria-labelledby");
    const stated =
      (ids &&
        tidy(
          ids
            .split(" ")
            .map((id) => textOf(root.getElementById(id) ?? new Text()))
            .join(" "),
        )) ||
      attribute("aria-label");
    if (stated) return stated;
    if (element instanceof HTMLInputElement && roleOf(element) === "button")
      return tidy(element.value) || attribute("alt") || attribute("title") || element.type;
    if (!/^(input|select|textarea)$/.test(element.localName) && roleOf(element) !== "textbox")
      return textOf(element) || attribute("title") || attribute("alt");
    const labels = Array.from((element as HTMLInputElement).labels ?? [], textOf).join(" ");
    return labels || attribute("placeholder") || attribute("title") || attribute("name");
  }

  function contentOf(element: Element): string {
    if (element instanceof HTMLSelectElement)
      return Array.from(element.selectedOptions, ({ label }) => label).join(", ");
    if (element instanceof HTMLTextAreaElement) return element.value;
    // biome-ignore lint/performance/useDomNodeTextContent: a message is wanted as it is laid out, with its line breaks
    if (!(element instanceof HTMLInputElement)) return (element as HTMLElement).innerText?.trim() ?? "";
    if (element.type === "file") return Array.from(element.files ?? [], ({ name }) => name).join(", ");
    const purpose = `${element.type} ${element.autocomplete} ${element.name} ${element.id}`;
    return element.value && /password|cc-(number|csc)|card.?n(um|o)|\bcv[cv]/i.test(purpose)
      ? "(hidden)"
      : element.value;
  }

  return {
    id: Math.random(),
    refs: new WeakMap(),
    elements: new Map(),
    controls: `a[href],button,input:not([type=hidden]),select,textarea,summary,iframe,[contenteditable],${roles.map((role) => `[role=${role}]`)}`,
    childrenOf,
    roleOf,
    textOf,
    nameOf,
    contentOf,
  };
}
