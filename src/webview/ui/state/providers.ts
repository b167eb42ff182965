import { createEffect, createMemo, createRoot } from "solid-js";
import type { ProviderOverview, ProviderView } from "../../../agent/providers/setup.ts";
import { resource } from "../api/resource.ts";
import { sessions } from "./sessions.ts";
import { storedSettings } from "./settings.ts";

export const overview = createRoot(() => {
  // Only the settings that bear on it, since an answer may take a look at the local servers.
  const chosen = createMemo(() => JSON.stringify([storedSettings()?.model, storedSettings()?.offline]));
  const overview = resource<ProviderOverview>("/providers", "providers");
  createEffect(chosen, () => void overview.refetch(), { defer: true });
  return overview;
});

export function providers(): ProviderView[] {
  return overview()?.providers ?? [];
}

/** There is no model, or only a local one that Mori found and that the person has not yet worked with. */
export function needsModel(): boolean {
  if (!overview()) return false;
  const chosen = storedSettings()?.model || providers().some(({ setUp, local }) => setUp && !local);
  return overview()?.model === null || (!chosen && sessions()?.length === 0);
}

/** `provider/model` without its provider. */
export function modelName(id: string): string {
  return id.replace(/^[^/]*\//, "");
}
