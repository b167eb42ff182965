import { statSync } from "node:fs";
import * as z from "zod";
import { Failure } from "../../host/failure.ts";
import { type Action, defineAction, type Plan } from "../action.ts";
import type { Effect } from "../effect.ts";
import { displayPath, existingPath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { readAddress } from "../web/address.ts";
import { readDestination } from "../web/destination.ts";
import type { Done } from "./drive.ts";
import { nameRef } from "./names.ts";
import { browserProfile } from "./profile.ts";
import type { Step } from "./step.ts";

type Steps = typeof import("./input.ts") & typeof import("./travel.ts");

const Ref = z.string().regex(/^\W*(ref=)?e\d{1,9}\W*$/, "give a ref from the page, such as e12");
const number = (ref: string): number => Number(/\d+/.exec(ref)?.[0]);
const optional = (ref?: string): number | undefined => (ref ? number(ref) : undefined);
/** Working a page runs alone and is closed to Safe. What a step would buy, send or delete shows only on the page. */
const WORKS: Effect[] = [{ kind: "control", risky: false }];

function step(
  scope: Scope,
  summary: string,
  effects: Effect[],
  work: (steps: Steps, step: Step) => Promise<Done>,
): Plan {
  return {
    summary,
    effects,
    async run(context) {
      const [{ drive }, input, travel] = await Promise.all([
        import("./drive.ts"),
        import("./input.ts"),
        import("./travel.ts"),
      ]);
      return drive(scope, context, (step) => work({ ...input, ...travel }, step));
    },
  };
}

function saving(saveAs: string | undefined, scope: Scope): Effect[] {
  const to = readDestination(saveAs, scope);
  return "file" in to ? [{ kind: "write", path: to.file }] : [];
}

const SaveAs = z.string().min(1).optional().describe("File, or folder/, for a download");

const open = defineAction({
  name: "browser_open",
  keywords: "navigate url website automation localhost",
  description: "Open a web page in the browser, to log in, shop or fill in forms. Returns the page with refs.",
  input: z.strictObject({ url: z.string(), new_tab: z.boolean().optional(), save_as: SaveAs }),
  plan({ new_tab = false, save_as: saveAs, ...input }, scope) {
    const url = readAddress(input.url);
    const effects: Effect[] = [{ kind: "fetch", url: url.href }, ...saving(saveAs, scope)];
    return step(scope, `Open ${url.href}`, effects, async ({ open }, step) => ({
      ...(await open(step, url, new_tab)),
      saveAs,
    }));
  },
});

const click = defineAction({
  name: "browser_click",
  description: "Click an element in the browser.",
  input: z.strictObject({ ref: Ref, how: z.enum(["double", "right", "hover"]).optional(), save_as: SaveAs }),
  plan: ({ ref, how, save_as: saveAs }, scope) =>
    step(
      scope,
      `${how === "hover" ? "Point at" : "Click"} ${nameRef(scope, number(ref))}`,
      [...WORKS, ...saving(saveAs, scope)],
      async ({ click }, step) => ({
        ...(await click(step, number(ref), how)),
        saveAs,
      }),
    ),
});

const type = defineAction({
  name: "browser_type",
  keywords: "fill input",
  description: "Replace the text of a form field in the browser. submit then presses Enter.",
  input: z.strictObject({
    ref: Ref,
    text: z.string(),
    submit: z.boolean().optional(),
    key_by_key: z.boolean().optional(),
  }),
  plan: ({ ref, text, ...how }, scope) =>
    step(scope, `Type in ${nameRef(scope, number(ref))}`, WORKS, ({ type }, step) =>
      type(step, number(ref), text, how),
    ),
});

const select = defineAction({
  name: "browser_select",
  description: "Choose in a drop-down list in the browser.",
  input: z.strictObject({ ref: Ref, value: z.union([z.string(), z.array(z.string())]) }),
  plan: ({ ref, value }, scope) =>
    step(scope, `Choose ${value} in ${nameRef(scope, number(ref))}`, WORKS, ({ select }, step) =>
      select(step, number(ref), [value].flat()),
    ),
});

const press = defineAction({
  name: "browser_press",
  description: "Press a key in the browser, such as Enter or Control+a.",
  input: z.strictObject({ key: z.string().min(1), ref: Ref.optional() }),
  plan: ({ key, ref }, scope) =>
    step(scope, `Press ${key}`, WORKS, ({ press }, step) => press(step, key, optional(ref))),
});

const scroll = defineAction({
  name: "browser_scroll",
  description: "Scroll in the browser, to make a page load more.",
  input: z.strictObject({ direction: z.enum(["down", "up", "top", "bottom"]).default("down"), ref: Ref.optional() }),
  plan: ({ direction, ref }, scope) =>
    step(scope, `Scroll ${direction}`, [], ({ scroll }, step) => scroll(step, direction, optional(ref))),
});

const wait = defineAction({
  name: "browser_wait",
  description: "Wait in the browser for a text to appear or be gone, or else for any change.",
  input: z.strictObject({
    text: z.string().optional(),
    gone: z.boolean().optional(),
    seconds: z.number().positive().max(120).default(10),
  }),
  plan: (input, scope) =>
    step(scope, `Wait for ${input.text ? `"${input.text}"` : "the page"}`, [], ({ wait }, step) => wait(step, input)),
});

const look = defineAction({
  name: "browser_look",
  keywords: "content",
  description: "A fresh snapshot of the browser's page, or only the lines around a text. urls adds link addresses.",
  input: z.strictObject({ find: z.string().optional(), urls: z.boolean().optional() }),
  plan: (input, scope) => step(scope, "Look at the page", [], ({ look }, step) => look(step, input)),
});

const tabs = defineAction({
  name: "browser_tabs",
  description: "List, switch or close browser tabs, or go back or forward.",
  input: z.strictObject({
    action: z.enum(["list", "switch", "close", "back", "forward"]).default("list"),
    tab: z.int().min(1).optional(),
  }),
  plan: ({ action, tab }, scope) =>
    step(scope, `Tabs: ${action}${tab ? ` ${tab}` : ""}`, [], ({ useTabs }, step) => useTabs(step, action, tab)),
});

const dialog = defineAction({
  name: "browser_dialog",
  description: "Answer the browser's confirm or prompt dialog.",
  input: z.strictObject({ accept: z.boolean(), text: z.string().optional() }),
  plan: ({ accept, text }, scope) =>
    step(scope, `${accept ? "Accept" : "Dismiss"} the dialog`, accept ? WORKS : [], ({ answer }, step) =>
      answer(step, accept, text),
    ),
});

const upload = defineAction({
  name: "browser_upload",
  description: "Upload files in the browser, through a file field or the button that asks for them.",
  input: z.strictObject({ ref: Ref, path: z.union([z.string(), z.array(z.string()).min(1)]) }),
  plan({ ref, path }, scope) {
    const paths = [path].flat().map((each) => existingPath(each, scope));
    const folder = paths.find((each) => !statSync(each).isFile());
    if (folder) throw new Failure(`${folder} is not a file. Name the files one by one.`);
    const effects = [...WORKS, ...paths.map((path): Effect => ({ kind: "read", path }))];
    const names = paths.map((each) => displayPath(each, scope)).join(", ");
    return step(scope, `Upload ${names}`, effects, ({ upload }, step) => upload(step, number(ref), paths));
  },
});

const screenshot = defineAction({
  name: "browser_screenshot",
  description: "Take a screenshot of the browser's page, to see its pictures or layout.",
  input: z.strictObject({ full_page: z.boolean().optional() }),
  plan: ({ full_page }, scope) =>
    step(scope, "Take a screenshot of the page", [], ({ screenshot }, step) => screenshot(step, full_page)),
});

const errors = defineAction({
  name: "browser_console",
  description: "Read the browser's JavaScript console errors since the last reading.",
  input: z.strictObject({}),
  plan: (_, scope) => step(scope, "Read the console", [], ({ readConsole }, step) => readConsole(step)),
});

const script = defineAction({
  name: "browser_script",
  keywords: "js execute run",
  description: "Evaluate JavaScript in the browser's page. Always asks the user, so prefer the other actions.",
  input: z.strictObject({ script: z.string().min(1) }),
  plan: ({ script }, scope) =>
    step(scope, "Run a script in the page", WORKS, ({ runScript }, step) => runScript(step, script)),
});

const handover = defineAction({
  name: "browser_handover",
  keywords: "2fa otp log login captcha ask",
  description:
    "Let the user take over the browser for a login, two-factor code or captcha. Give the code field's ref, if any.",
  input: z.strictObject({ reason: z.string().min(1), ref: Ref.optional() }),
  plan: ({ reason, ref }, scope) =>
    step(scope, "Hand the browser to you", WORKS, ({ handOver }, step) => handOver(step, reason, optional(ref))),
});

const task = defineAction({
  name: "browser_task",
  description:
    "Hand a whole job on a website (shop, log in, webmail, portal) to the browser agent, and get its report. Say all it needs to know.",
  input: z.strictObject({ task: z.string().min(1) }),
  plan: ({ task }, scope) => ({
    summary: `In the browser: ${task.slice(0, 100)}`,
    effects: [{ kind: "delegate", overlaps: false }],
    run: async (context) => ({ ...(await scope.delegate(browserProfile, task, context)), outside: "the browser" }),
  }),
});

export const browserActions: Action[] = [
  task,
  open,
  click,
  type,
  select,
  press,
  scroll,
  wait,
  look,
  tabs,
  dialog,
  upload,
  screenshot,
  errors,
  script,
  handover,
];
