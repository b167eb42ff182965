import type { ActionEvent } from "../actions/scope.ts";
import type { Topic } from "../host/host.ts";
import type { ChatEntry } from "./entries.ts";
import type { Meter } from "./meter.ts";
import type { Delta } from "./providers/model.ts";
import type { PendingQuestion } from "./questions.ts";

export type Activity = "idle" | "running" | "paused";

export type SessionEvent =
  /** Published only once it is committed. An assistant entry replaces the deltas before it. */
  | { type: "entry"; entry: ChatEntry }
  | ({ type: "delta" } & Delta)
  | ActionEvent
  | { type: "activity"; activity: Activity }
  | { type: "meter"; meter: Meter }
  | { type: "question"; question: PendingQuestion }
  | { type: "answered"; id: string }
  /** The entries from this one on were taken back. */
  | { type: "rewound"; from: number };

export type Event = (SessionEvent & { session: string }) | { type: "changed"; topic: Topic; session?: undefined };
