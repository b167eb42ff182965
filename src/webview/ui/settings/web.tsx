import type { JSX } from "@solidjs/web";
import { Globe } from "lucide";
import { EmptyState, Screen } from "../kit/index.ts";

export function Web(): JSX.Element {
  return (
    <Screen title="Web and browser">
      <EmptyState icon={Globe} title="Nothing here yet" />
    </Screen>
  );
}
