import { statSync } from "node:fs";
import * as z from "zod";
import { editConfig, readConfig } from "./config.ts";
import { validate } from "./validate.ts";

// Compiling a schema costs more than the few parses that most of Mori's ever get.
z.config({ jitless: true });

export const Level = z.enum(["safe", "ask", "auto"]);
export type Level = z.infer<typeof Level>;

export const Stage = z.enum(["spark", "flow", "forge", "trance"]);
export type Stage = z.infer<typeof Stage>;

const positive = z.number().positive();

/** Strict, because a mistyped `offline` that was silently ignored would be a leak. */
export const Settings = z.strictObject({
  /** `provider/model`, or a provider alone for its default model. */
  model: z.string().optional(),
  fastModel: z.string().optional(),
  smartRouting: z.boolean().default(true),
  /** Other addresses for providers, by provider id. */
  baseUrls: z.record(z.string(), z.url()).default({}),
  /** Context windows in tokens, by `provider/model`, for servers that do not report theirs. */
  contextWindows: z.record(z.string(), positive).default({}),
  silenceSeconds: positive.default(150),
  retries: z.int().min(0).max(10).default(1),
  offline: z.boolean().default(false),
  proxy: z
    .url()
    .refine((url) => !URL.parse(url)?.password, "a proxy with a password goes in HTTPS_PROXY, not in the settings")
    .optional(),
  caFile: z.string().optional(),

  stage: Stage.default("flow"),
  persona: z.string().default(""),
  /** Whether Mori draws facts, playbooks and lessons from finished turns. */
  learning: z.boolean().default(true),

  agentMode: z.boolean().default(true),
  level: Level.default("ask"),
  sandbox: z.boolean().default(true),
  approvalMinutes: positive.default(60),
  turnLimitDollars: positive.default(10),
  dayLimitDollars: positive.default(50),
  turnLimitTokens: positive.default(50_000_000),
  dayLimitTokens: positive.default(250_000_000),
  undoDays: positive.default(30),
  undoMegabytes: positive.default(5000),
  /** What Mori's own MCP server may read. Unset means Desktop, Documents and Downloads. */
  sharedFolders: z.array(z.string()).optional(),

  searchEngine: z.enum(["duckduckgo", "brave", "tavily", "searxng"]).optional(),
  searxngUrl: z.url().optional(),
  browserPath: z.string().optional(),

  theme: z.enum(["system", "light", "dark"]).default("system"),
  softwareRendering: z.boolean().default(false),
  /** The conversations open in the Command Deck, left to right. */
  deck: z.array(z.string()).max(6).default([]),
});
export type Settings = z.infer<typeof Settings>;

/** `null` puts a setting back to its default. */
export type SettingsPatch = { [Key in keyof Settings]?: Settings[Key] | null };

export interface SettingsStore {
  /** Follows edits made to the file by hand or by another Mori. */
  get(): Settings;
  update(patch: SettingsPatch): Settings;
}

export function openSettings(path: string, onChange: () => void): SettingsStore {
  let cached: { stamp: string; settings: Settings } | undefined;

  function get(): Settings {
    const file = statSync(path, { throwIfNoEntry: false });
    const stamp = `${file?.ino} ${file?.mtimeMs} ${file?.size}`;
    if (cached?.stamp !== stamp) cached = { stamp, settings: validate(Settings, readConfig(path), `Correct ${path}`) };
    return cached.settings;
  }

  function update(patch: SettingsPatch): Settings {
    const changes = Object.entries(patch).map(([key, value]) => [key, value ?? undefined] as const);
    validate(Settings, { ...get(), ...Object.fromEntries(changes) }, "Those settings were not saved");
    editConfig(
      path,
      changes.map(([key, value]) => [[key], value]),
    );
    cached = undefined;
    onChange();
    return get();
  }

  return { get, update };
}
