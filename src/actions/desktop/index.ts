import * as z from "zod";
import { type Action, defineAction, type Outcome, type Plan, type RunContext } from "../action.ts";
import { computerProfile } from "./profile.ts";

/** The members of Anthropic's computer toolset, whose inputs these are too. */
const STEPS = {
  screenshot: "Look at the screen",
  zoom: "Look closely at",
  left_click: "Click",
  right_click: "Right-click",
  middle_click: "Middle-click",
  double_click: "Double-click",
  triple_click: "Triple-click",
  left_click_drag: "Drag to",
  left_mouse_down: "Begin a drag",
  left_mouse_up: "End the drag",
  mouse_move: "Point at",
  cursor_position: "Find the pointer",
  scroll: "Scroll",
  type: "Type",
  key: "Press",
  hold_key: "Hold",
  wait: "Wait",
};

const Coordinate = z.array(z.number()).length(2).optional();
const ComputerInput = z.strictObject({
  action: z.enum(Object.keys(STEPS) as (keyof typeof STEPS)[]),
  coordinate: Coordinate.describe("[x, y] in the screenshot"),
  start_coordinate: Coordinate.describe("Where left_click_drag begins"),
  text: z
    .string()
    .max(10_000)
    .optional()
    .describe("To type; a key such as ctrl+s or Return; or keys to hold in a click"),
  repeat: z.int().min(1).max(100).optional(),
  scroll_direction: z.enum(["up", "down", "left", "right"]).optional(),
  scroll_amount: z.int().min(0).max(100).optional(),
  duration: z.number().min(0).max(300).optional().describe("Seconds, for wait and hold_key"),
  region: z.array(z.number()).length(4).optional().describe("[left, top, right, bottom], for zoom"),
});
export type ComputerInput = z.infer<typeof ComputerInput>;

const computer = defineAction({
  name: "computer",
  description: "Take a screenshot of the desktop screen, or work its mouse and keyboard, one step a call.",
  keywords: "click on screen, type, press key",
  input: ComputerInput,
  plan(input, scope) {
    const place = input.coordinate ?? input.region;
    const what = [place && `(${place.join(", ")})`, input.text && JSON.stringify(input.text.slice(0, 60))];
    return {
      summary: [STEPS[input.action], input.scroll_direction, ...what].filter(Boolean).join(" "),
      // What a click or a key would hit shows only on the screen, so the step brings that to the gate as it runs.
      effects: [{ kind: "control", risky: false }],
      run: async (context) => (await import("./computer.ts")).useComputer(input, scope, context),
    };
  },
});

const task = defineAction({
  name: "computer_task",
  description:
    "Hand a whole job in a desktop app to the computer-use agent, which controls the screen, mouse and keyboard, and get its report. Say all it needs to know.",
  keywords: "control gui application program",
  input: z.strictObject({ task: z.string().min(1) }),
  plan: ({ task }, scope) => ({
    summary: `On the screen: ${task.slice(0, 100)}`,
    effects: [{ kind: "delegate", overlaps: false }],
    run: (context) => scope.delegate(computerProfile, task, context),
  }),
});

type Control = typeof import("./apps/control.ts");
const control = (): Promise<Control> => import("./apps/control.ts");

function controlling(
  summary: string,
  risky: boolean,
  work: (control: Control, context: RunContext) => Promise<Outcome>,
): Plan {
  return { summary, effects: [{ kind: "control", risky }], run: async (context) => work(await control(), context) };
}

const Name = z.string().trim().min(1);

const openApp = defineAction({
  name: "open_app",
  description: "Open (launch, start) an installed application by its name.",
  input: z.strictObject({ name: Name }),
  plan: async ({ name }, scope) => (await control()).planApp(name, scope),
});

const openFile = defineAction({
  name: "open_file",
  description: "Open a document, picture or folder in its default app, to show it to the user.",
  input: z.strictObject({ path: z.string().min(1) }),
  plan: async ({ path }, scope) => (await control()).planFile(path, scope),
});

const openLink = defineAction({
  name: "open_link",
  description: "Open a URL in the user's default browser, or a mailto address, to show it to them.",
  input: z.strictObject({ url: Name }),
  plan: async ({ url }, scope) => (await control()).planLink(url, scope),
});

const listWindows = defineAction({
  name: "list_windows",
  description: "List the open windows and their apps.",
  input: z.strictObject({}),
  plan: (_, scope) => controlling("List the windows", false, (control, context) => control.listWindows(scope, context)),
});

const focusWindow = defineAction({
  name: "focus_window",
  description: "Switch to a window, by its title, app or id, and bring it to the front.",
  input: z.strictObject({ window: z.union([Name, z.int()]) }),
  plan: ({ window }, scope) =>
    controlling(`Switch to ${window}`, false, (control, context) => control.focusWindow(`${window}`, scope, context)),
});

const readClipboard = defineAction({
  name: "read_clipboard",
  description: "Read the text that was copied to the clipboard.",
  input: z.strictObject({}),
  plan: (_, scope) =>
    controlling("Read the clipboard", true, (control, context) => control.readClipboard(scope, context)),
});

const writeClipboard = defineAction({
  name: "write_clipboard",
  description: "Copy text to the clipboard, to paste it.",
  input: z.strictObject({ text: z.string().min(1).max(1_000_000) }),
  plan: ({ text }, scope) => ({
    ...controlling("Copy to the clipboard", true, (control, context) => control.writeClipboard(text, scope, context)),
    preview: text,
  }),
});

const notify = defineAction({
  name: "show_notification",
  description: "Notify the user with a desktop notification.",
  input: z.strictObject({ title: Name, body: z.string().default("") }),
  plan: ({ title, body }, scope) =>
    controlling(`Notify: ${title}`, false, (control) => control.showNotification(title, body, scope)),
});

export const desktopActions: Action[] = [
  task,
  computer,
  openApp,
  openFile,
  openLink,
  listWindows,
  focusWindow,
  readClipboard,
  writeClipboard,
  notify,
];
