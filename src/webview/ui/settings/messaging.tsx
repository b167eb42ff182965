import type { JSX } from "@solidjs/web";
import { Send } from "lucide";
import { EmptyState, Screen } from "../kit/index.ts";

export function Messaging(): JSX.Element {
  return (
    <Screen title="Messaging">
      <EmptyState icon={Send} title="Nothing here yet" />
    </Screen>
  );
}
