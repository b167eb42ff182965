import * as z from "zod";
import { type Action, defineAction } from "../action.ts";

const RunInput = z.strictObject({
  command: z.string().min(1),
  background: z.boolean().optional(),
  timeout_seconds: z.number().positive().optional(),
  outside_sandbox: z.boolean().optional(),
});
export type RunInput = z.infer<typeof RunInput>;

const runCommand = defineAction({
  name: "run_command",
  description: `Run a ${process.platform === "win32" ? "PowerShell" : "bash"} command in the working folder. Use background for servers.`,
  input: RunInput,
  plan: async (input, scope) => (await import("./plan.ts")).planCommand(input, scope),
});

const BackgroundInput = z.strictObject({ id: z.number().optional(), stop: z.boolean().optional() });
export type BackgroundInput = z.infer<typeof BackgroundInput>;

const backgroundCommands = defineAction({
  name: "background_commands",
  description: "List them; with id, read one's new output or stop it.",
  input: BackgroundInput,
  plan: async (input, scope) => (await import("./background.ts")).planBackground(input, scope),
});

export const shellActions: Action[] = [runCommand, backgroundCommands];
