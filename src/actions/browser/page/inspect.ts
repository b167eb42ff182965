import type { Kit } from "./kit.ts";

/** What a click or a key would really work, read from the page. */
export interface Target {
  /** As in the snapshot. "form" is a form that Enter submits with no button, and "editor" a box for a message. */
  role: string;
  /** Its visible words and its accessible name; for a bare icon, its id and classes. */
  labels: string[];
  /** Where it leads, when it is a plain link. */
  href?: string;
  /** The form that it submits. */
  form?: { posts: boolean; action: string; signsIn: boolean; searches: boolean };
  /** It opens a menu, or is one of many alike, as a pay button is not. */
  minor: boolean;
  /** A message is written beside it. */
  writes: boolean;
  /** The filled fields around it, for the person. */
  fields: [name: string, value: string][];
}

/** `how` is a click, Enter, or any other key or change. Enter in a field works its form's default button. */
export function inspect(kit: Kit, { ref, how }: { ref: number; how: "click" | "enter" | "other" }): Target[] {
  const element = kit.elements.get(ref)?.deref();
  if (!element?.isConnected) return [];
  const up = (node: Element): Element | null => node.parentElement ?? (node.getRootNode() as ShadowRoot).host ?? null;
  const formOf = (node: Element): HTMLFormElement | null => (node as HTMLInputElement).form ?? node.closest("form");
  const isSubmit = (node: Element): boolean =>
    node.matches("button,input") && /^(submit|image)$/.test((node as HTMLInputElement).type);
  const isEditor = (node: Element): boolean => node.localName === "textarea" || (node as HTMLElement).isContentEditable;

  /** Pages that do without forms still keep a field near its button. */
  function nearest(node: Element, selector: string): Element | undefined {
    let around: Element | null = node;
    for (let climbed = 0; around && climbed < 6; climbed++, around = up(around))
      if (around.querySelector(selector)) return around;
    return undefined;
  }

  function describe(node: Element, role = kit.roleOf(node) || "clickable"): Target {
    const form = formOf(node);
    const around = form ?? nearest(node, "textarea,[contenteditable]") ?? nearest(node, "input,select");
    const filled = Array.from(around?.querySelectorAll("input,select,textarea,[contenteditable]") ?? []).filter(
      (field) =>
        /^(textbox|combobox|upload)$/.test(kit.roleOf(field)) && field.checkVisibility() && kit.contentOf(field),
    );
    const hints = [node, node.firstElementChild].flatMap((each) =>
      ["id", "name", "class", "data-testid"].map((name) => each?.getAttribute(name)),
    );
    const words = role === "form" || role === "editor" ? [] : [kit.nameOf(node), kit.textOf(node)].filter(Boolean);
    const labels = [...new Set(words)];
    if (!/\p{L}/u.test(labels.join()))
      labels.push(
        hints
          .join(" ")
          .replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, " ")
          .trim(),
      );

    const link =
      node instanceof HTMLAnchorElement && /^https?:/.test(node.href) && !/^#?$/.test(node.getAttribute("href") ?? "");
    const scripted = node.matches("[onclick],[data-method],[data-turbo-method]");
    // Read as attributes, since a field named "action" or "method" takes the property's place.
    const setting = (name: string): string => node.getAttribute(`form${name}`) ?? form?.getAttribute(name) ?? "";
    const alike = (other: Element): boolean =>
      other.textContent === node.textContent && other.getAttribute("value") === node.getAttribute("value");
    return {
      role,
      labels,
      href: link && !scripted ? node.href : undefined,
      form:
        form && (isSubmit(node) || role === "form")
          ? {
              posts: setting("method").toLowerCase() === "post",
              action: URL.parse(setting("action"), document.baseURI)?.href ?? "",
              signsIn: form.querySelector("[type=password],[autocomplete=one-time-code]") !== null,
              searches: form.matches("[role=search],search *,[role=search] *,:has([type=search],[name=q])"),
            }
          : undefined,
      minor:
        node.matches("[aria-expanded],[aria-haspopup],[aria-pressed],summary,nav *") ||
        (!link && Array.from(document.getElementsByTagName(node.localName)).filter(alike).length > 3),
      writes: filled.some((field) => isEditor(field) && !field.matches("[role=combobox],[role=searchbox]")),
      fields: filled.map((field) => [kit.nameOf(field), kit.contentOf(field)]),
    };
  }

  const role = kit.roleOf(element);
  if (how === "other") return [describe(element)];
  if (how === "enter" && isEditor(element) && !/^(combobox|searchbox)$/.test(role))
    return [describe(element, "editor")];
  if (how === "enter" && element.matches("input,select,textarea") && role !== "button") {
    const form = formOf(element);
    const inForm = Array.from((element.getRootNode() as Document).querySelectorAll("button,input")).find(
      (each) => isSubmit(each) && formOf(each) === form,
    );
    if (form && inForm) return [describe(inForm)];
    const button = (form ?? nearest(element, "button,[role=button]"))?.querySelector("button,[role=button]");
    const isSearch = element.matches("[type=search],[role=combobox],[role=searchbox]");
    return [describe(element, "form"), ...(button && !isSearch ? [describe(button)] : [])];
  }

  // A click lands on whatever is in the middle, and rises from there: each control on that way is worked.
  let hit: Element = element;
  if (how === "click" && (!role || element.querySelector(kit.controls))) {
    element.scrollIntoView({ block: "nearest", behavior: "instant" });
    const { x, y, width, height } = element.getBoundingClientRect();
    const found = (element.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2);
    if (found && element.contains(found)) hit = found;
    hit = hit.shadowRoot?.elementFromPoint(x + width / 2, y + height / 2) ?? hit;
  }
  const worked = new Set([element]);
  for (let node: Element | null = hit; node; node = up(node)) {
    if (node instanceof HTMLLabelElement && node.control) worked.add(node.control);
    if (/^(button|link)$/.test(kit.roleOf(node))) worked.add(node);
  }
  return Array.from(worked, (each) => describe(each));
}

/** The ref of the element that has the keys; `next` if it had none. */
export function focused(kit: Kit, next: number): number {
  let element = document.activeElement ?? document.documentElement;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  const ref = kit.refs.get(element) ?? next;
  kit.refs.set(element, ref);
  kit.elements.set(ref, new WeakRef(element));
  return ref;
}

/** The element to work for a ref. A checkbox that the site hides is clicked by its label. */
export function find(kit: Kit, { ref, drawn }: { ref: number; drawn?: boolean }): Element | undefined {
  const element = kit.elements.get(ref)?.deref();
  if (!element?.isConnected) return undefined;
  const label = drawn && element.matches("[type=checkbox],[type=radio]") && (element as HTMLInputElement).labels?.[0];
  return label && (element.clientWidth < 4 || !element.checkVisibility({ opacityProperty: true })) ? label : element;
}
