import { isLoopback } from "../../host/network.ts";
import type { Scope } from "../scope.ts";
import { ALLOW, ask, block, type Verdict } from "./verdict.ts";

export async function judgeAddress(address: string, scope: Scope): Promise<Verdict> {
  const { hostname, port } = new URL(address);
  if (isLoopback(hostname) && scope.host.ports.has(Number(port)))
    return block("Mori's own ports are closed to actions");
  const { outside } = scope.evidence;
  if (outside.length > 0 && !scope.named(hostname) && !outside.some((text) => text.includes(address))) {
    return ask("click", `after reading outside text, the model composed an address on ${hostname}`, {
      key: `fetch ${hostname}`,
      label: `Reach ${hostname}`,
    });
  }
  return ALLOW;
}
