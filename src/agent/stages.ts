import { Stage } from "../host/settings.ts";
import type { Effort } from "./providers/model.ts";

export const STAGES: Record<Stage, { name: string; steps: number; effort: Effort }> = {
  spark: { name: "Spark", steps: 15, effort: "low" },
  flow: { name: "Flow", steps: 50, effort: "medium" },
  forge: { name: "Forge", steps: 90, effort: "high" },
  trance: { name: "Trance", steps: 200, effort: "max" },
};

/** Takes a leading "forge:" off a message. Without the colon, "flow charts are…" would be a stage. */
export function splitStage(message: string): { stage?: Stage; text: string } {
  const [, word = "", text = ""] = /^\s*(\w+)\s*[:：]\s*(\S.*)$/s.exec(message) ?? [];
  const stage = Stage.safeParse(word.toLowerCase()).data;
  return stage ? { stage, text } : { text: message };
}
