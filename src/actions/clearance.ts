import { explain, Failure } from "../host/failure.ts";
import type { Intent } from "./action.ts";
import { changedPaths } from "./effect.ts";
import { admit, approve } from "./gate/gate.ts";
import type { Approval } from "./journal.ts";
import type { Scope } from "./scope.ts";
import type { Snapshot } from "./undo/snapshot.ts";

export interface Cleared {
  /** The gate asked, and the person said yes. */
  approved: boolean;
  approval: Approval;
}

/** What stands between one call's intents and their happening: the gate, and then the copy for undo. */
export class Clearance {
  readonly #scope: Scope;
  readonly #signal: AbortSignal;
  #snapshot?: Snapshot;

  constructor(scope: Scope, signal: AbortSignal) {
    this.#scope = scope;
    this.#signal = signal;
  }

  async clear(intent: Intent): Promise<Cleared> {
    const approved = await admit(intent, this.#scope, this.#signal);
    const covered = !intent.effects.some((effect) => changedPaths(effect).length > 0) || (await this.#cover(intent));
    this.#signal.throwIfAborted();
    return { approved, approval: !covered ? "irreversible" : approved ? "approved" : "" };
  }

  /** Notes what really changed. Says so if that cannot be done, since undo would then miss it. */
  async settle(): Promise<string> {
    try {
      await this.#snapshot?.settle();
      return "";
    } catch (error) {
      return `\nThis could not be recorded for undo: ${explain(error)}`;
    }
  }

  async #cover(intent: Intent): Promise<boolean> {
    const { Snapshot } = await import("./undo/snapshot.ts");
    this.#snapshot ??= new Snapshot(this.#scope);
    try {
      await this.#snapshot.cover(intent, this.#signal);
      return true;
    } catch (error) {
      this.#signal.throwIfAborted();
      const cause = explain(error).replace(/\.$/, "");
      if (!(error instanceof Failure)) this.#scope.host.log(`No copy for undo: ${cause}`);
      const reason = `it is irreversible, because no copy can be kept for undo: ${cause}`;
      await approve(intent, { reason, rung: "typed", grants: [] }, this.#scope, this.#signal);
      return false;
    }
  }
}
