import type { JSX } from "@solidjs/web";
import { Target } from "lucide";
import { EmptyState, Screen } from "../kit/index.ts";

export function Goals(): JSX.Element {
  return (
    <Screen title="Goals">
      <EmptyState icon={Target} title="Nothing here yet" />
    </Screen>
  );
}
