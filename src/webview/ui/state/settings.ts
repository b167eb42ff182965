import { createRoot } from "solid-js";
import type { Settings, SettingsPatch } from "../../../host/settings.ts";
import { api } from "../api/client.ts";
import { resource } from "../api/resource.ts";

export const storedSettings = createRoot(() => resource<Settings>("/settings", "settings"));

/** No screen is rendered before the settings have arrived. */
export function settings(): Settings {
  return storedSettings() as Settings;
}

export async function saveSettings(patch: SettingsPatch): Promise<void> {
  await api("PATCH", "/settings", patch);
  await storedSettings.refetch();
}
