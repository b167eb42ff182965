import type { JSX } from "@solidjs/web";
import { Plug } from "lucide";
import { EmptyState, Screen } from "../kit/index.ts";

export function Connections(): JSX.Element {
  return (
    <Screen title="Connections">
      <EmptyState icon={Plug} title="Nothing here yet" />
    </Screen>
  );
}
