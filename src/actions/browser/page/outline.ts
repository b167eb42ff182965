import type { Kit } from "./kit.ts";

export interface Outline {
  id: number;
  title: string;
  /** One line for each control, heading or run of text. */
  text: string;
  /** The next free ref. */
  next: number;
  /** The refs of the frames, each of which stands on a line of its own. */
  frames: number[];
  /** It asks for a card or a bank account. */
  takesPayment: boolean;
}

/**
 * The page as a screen reader would give it, without the boxes that only hold other boxes. Playwright's own snapshot
 * shows passwords, and is several times as long and as slow.
 */
export function outline(kit: Kit, { next, urls }: { next: number; urls?: boolean }): Outline {
  const [mostName, mostOptions, mostLines] = [300, 40, 50_000];
  const lines: string[] = [];
  const frames: number[] = [];
  let takesPayment = false;
  let run = "";
  let prefix = "";
  /** Where each open row, list item or article began. Its later lines are indented, to show what belongs together. */
  const groups: number[] = [];

  function emit(line: string): void {
    let depth = 0;
    for (const start of groups) if (start < lines.length) depth++;
    lines.push(" ".repeat(Math.min(depth, 4)) + prefix + line);
    prefix = "";
  }

  function flush(): void {
    if (!run) return;
    const text = run.replace(/\s+/g, " ").replace(/^[ |]+|[ |]+$/g, "");
    run = "";
    // The page's words must not pass for a control.
    if (text) emit(text.replaceAll("[ref=", "[ref ="));
  }

  function refOf(element: Element): number {
    let ref = kit.refs.get(element);
    if (ref === undefined) {
      ref = next++;
      kit.refs.set(element, ref);
      kit.elements.set(ref, new WeakRef(element));
    }
    return ref;
  }

  function quote(text: string, most: number): string {
    return JSON.stringify((text.length > most ? `${text.slice(0, most)}…` : text).replaceAll("[ref=", "[ref ="));
  }

  function control(element: Element, role: string, name: string): void {
    flush();
    const field = element as HTMLInputElement;
    let line = `${role}${name && ` ${quote(name, mostName)}`} [ref=e${refOf(element)}]`;
    if (!name && element.childElementCount < 3) {
      const hint = element.id || element.getAttribute("class") || element.firstElementChild?.getAttribute("class");
      if (hint) line += ` (${hint.slice(0, 40)})`;
    }
    if (field.checked) line += " checked";
    if (field.disabled) line += " disabled";
    for (const { name, value } of element.attributes)
      if (value === "true" && /^aria-(checked|selected|pressed|expanded|disabled|invalid)$/.test(name))
        line += ` ${name.slice(5)}`;
    if (role === "link" && urls) line += ` ${(element as HTMLAnchorElement).href}`;
    if (/box$|^(slider|upload|spinbutton)$/.test(role) && role !== "checkbox") {
      if (/^(date|time|month|week|datetime-local|password|number)$/.test(field.type)) line += ` ${field.type}`;
      if (field.required) line += " required";
      const value = kit.contentOf(element);
      if (value) line += ` = ${quote(value, 2000)}`;
      takesPayment ||= /\bcc-(number|csc)|card.?n(um|o\b)|\bcv[cv]|\biban\b/i.test(
        `${field.autocomplete} ${field.name} ${field.id} ${name}`,
      );
    }
    if (element instanceof HTMLSelectElement) {
      const options = Array.from(element.options, ({ label }) => label);
      line += ` of ${options.slice(0, mostOptions).join(" / ")}${options.length > mostOptions ? " / …" : ""}`;
    }
    emit(line);
  }

  function walk(parent: Element, shown: boolean, pointer: boolean, verbatim: boolean): void {
    const closed = parent instanceof HTMLDetailsElement && !parent.open;
    for (const node of kit.childrenOf(parent)) {
      if (lines.length >= mostLines) return;
      if (closed && node.nodeName !== "SUMMARY") continue;
      if (node.nodeType === Node.ELEMENT_NODE)
        visit(node as Element, pointer, shown || !(parent instanceof HTMLLabelElement));
      else if (node.nodeType !== Node.TEXT_NODE || !shown) continue;
      else if (!verbatim) run += node.nodeValue;
      else
        for (const [at, part] of (node.nodeValue ?? "").split("\n").entries()) {
          if (at > 0) flush();
          run += part;
        }
    }
  }

  function visit(element: Element, inPointer: boolean, speaks: boolean): void {
    const tag = element.localName;
    if (/^(script|style|noscript|template)$/.test(tag)) return;
    const { display, visibility, cursor, whiteSpaceCollapse } = getComputedStyle(element);
    let role = kit.roleOf(element);
    const visible = visibility === "visible";
    // Sites hide these and draw their own, but they are still what must be worked.
    const drawnAnew =
      role === "upload" ||
      (/^(checkbox|radio)$/.test(role) && (element as HTMLInputElement).labels?.[0]?.checkVisibility());
    if (display === "none" && !drawnAnew) return;
    if (element.ariaHidden === "true" && !role && !element.querySelector(kit.controls)) return;

    if (tag === "iframe" || tag === "frame") {
      if (!visible || element.clientWidth < 10 || element.clientHeight < 10) return;
      frames.push(refOf(element));
      control(element, "frame", element.getAttribute("title") ?? "");
      return;
    }
    const labels = element instanceof HTMLLabelElement && element.control;
    const pointer = cursor === "pointer";
    if (!role && !labels && tag !== "body" && ((pointer && !inPointer) || element.hasAttribute("onclick")))
      role = "clickable";
    const isLeaf =
      /^(input|select|textarea|button)$/.test(tag) ||
      role === "textbox" ||
      (role && !element.querySelector(kit.controls));
    if (isLeaf) {
      if (role && (visible || drawnAnew)) control(element, role, kit.nameOf(element));
      return;
    }
    if (tag === "img" || tag === "svg") {
      const alt = element.getAttribute("alt") ?? element.ariaLabel;
      if (alt && visible) run += ` (image: ${alt}) `;
      return;
    }

    const part = element.getAttribute("role") ?? tag;
    const isCell = display === "table-cell" || /^(grid)?cell$|^(column|row)header$/.test(part);
    const isBlock = !isCell && (tag === "br" || !/^(inline|contents|ruby)/.test(display));
    const isGroup = role !== "" || /^(tr|row|li|listitem|article|dialog|alertdialog)$/.test(part);
    const level = /^h([1-6])$/.exec(tag)?.[1] ?? (part === "heading" ? "2" : "");
    if (isBlock || isGroup) flush();
    else if (display !== "inline") run += " ";
    if (isGroup) groups.push(lines.length);
    if (role && visible) control(element, role, element.ariaLabel ?? "");
    else if (/dialog$/.test(part) && visible) emit("dialog:");
    if (level) prefix = `${"#".repeat(Number(level))} `;
    // A label's words are already its field's name.
    const isName = labels && !labels.ariaLabel && kit.roleOf(labels) !== "" && kit.roleOf(labels) !== "button";
    const struck = tag === "del" || tag === "s";
    if (struck) run += "~~";
    walk(element, visible && speaks && !isName, pointer, whiteSpaceCollapse !== "collapse");
    if (struck) run += "~~";
    if (isBlock || isGroup) flush();
    else if (isCell) run += " | ";
    if (level) prefix = "";
    if (isGroup) groups.pop();
  }

  if (document.contentType === "application/pdf") emit("[A PDF is open in the viewer. It has not been saved.]");
  else if (document.documentElement) visit(document.body ?? document.documentElement, false, true);
  flush();
  if (lines.length >= mostLines) emit(`[The page goes on past the limit of ${mostLines} lines.]`);
  return { id: kit.id, title: document.title, text: lines.join("\n").toWellFormed(), next, frames, takesPayment };
}
