import type { JSX } from "@solidjs/web";
import { CalendarClock } from "lucide";
import { EmptyState, Screen } from "../kit/index.ts";

export function Schedules(): JSX.Element {
  return (
    <Screen title="Schedules">
      <EmptyState icon={CalendarClock} title="Nothing here yet" />
    </Screen>
  );
}
