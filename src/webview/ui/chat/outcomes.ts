import type { Status } from "../../../actions/journal.ts";
import type { Tone } from "../kit/index.ts";

/** How an action's status reads. */
export const OUTCOMES: Record<Status, { name: string; tone: Tone }> = {
  started: { name: "Started", tone: "neutral" },
  done: { name: "Done", tone: "good" },
  failed: { name: "Failed", tone: "danger" },
  blocked: { name: "Blocked", tone: "danger" },
  declined: { name: "Not approved", tone: "warn" },
};
