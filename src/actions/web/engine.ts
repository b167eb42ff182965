import type { Host } from "../../host/host.ts";
import type { Settings } from "../../host/settings.ts";

export type Engine = NonNullable<Settings["searchEngine"]>;

/** The chosen search engine, else one that is set up, else the one that needs no key. */
export function searchEngine({ settings, secrets }: Host): Engine {
  const { searchEngine: chosen, searxngUrl } = settings.get();
  if (chosen) return chosen;
  if (searxngUrl) return "searxng";
  if (secrets.source("BRAVE_API_KEY")) return "brave";
  return secrets.source("TAVILY_API_KEY") ? "tavily" : "duckduckgo";
}
