import type { JSX } from "@solidjs/web";
import { Brain } from "lucide";
import { EmptyState, Screen } from "../kit/index.ts";

export function Memory(): JSX.Element {
  return (
    <Screen title="Memory">
      <EmptyState icon={Brain} title="Nothing here yet" />
    </Screen>
  );
}
