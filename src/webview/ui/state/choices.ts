import { Eye, Hand, type IconNode, Zap } from "lucide";
import type { Level, Stage } from "../../../host/settings.ts";

export const STAGES: Record<Stage, { name: string; hint: string }> = {
  spark: { name: "Spark", hint: "Quick answers, up to 15 steps" },
  flow: { name: "Flow", hint: "Everyday work, up to 50 steps" },
  forge: { name: "Forge", hint: "Hard problems, up to 90 steps" },
  trance: { name: "Trance", hint: "The deepest thinking, up to 200 steps" },
};

export const LEVELS: Record<Level, { name: string; hint: string; icon: IconNode }> = {
  safe: { name: "Safe", hint: "Reads and looks things up, and changes nothing", icon: Eye },
  ask: { name: "Ask", hint: "Works in your everyday folders, and asks before anything risky", icon: Hand },
  auto: { name: "Full Auto", hint: "Decides for itself, but still asks before it sends, buys or deletes", icon: Zap },
};

/** A table of choices as a list, in its order. */
export function optionsOf<Value extends string, Choice extends { name: string }>(
  table: Record<Value, Choice>,
): (Choice & { value: Value; label: string })[] {
  return (Object.keys(table) as Value[]).map((value) => ({ ...table[value], value, label: table[value].name }));
}
