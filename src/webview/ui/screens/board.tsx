import type { JSX } from "@solidjs/web";
import { SquareKanban } from "lucide";
import { EmptyState, Screen } from "../kit/index.ts";

export function Board(): JSX.Element {
  return (
    <Screen title="Board">
      <EmptyState icon={SquareKanban} title="Nothing here yet" />
    </Screen>
  );
}
