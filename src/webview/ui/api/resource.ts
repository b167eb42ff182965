import { createEffect, createMemo, createSignal, untrack } from "solid-js";
import type { Topic } from "../../../host/host.ts";
import { api, messageOf } from "./client.ts";
import { onEvent } from "./events.ts";

export interface Resource<T> {
  /** `undefined` until the first answer; after that the last answer stays while a new one is fetched. */
  (): T | undefined;
  error(): string | undefined;
  refetch(): Promise<void>;
}

/** GETs a path, and again whenever it changes or one of the topics does. With no path, nothing is fetched. */
export function resource<T>(source: string | (() => string | undefined), ...topics: Topic[]): Resource<T> {
  const path = createMemo(() => (typeof source === "string" ? source : source()));
  const [value, setValue] = createSignal<T>();
  const [error, setError] = createSignal<string>();
  let running: Promise<void> | undefined;
  let stale = false;

  /** One request at a time, so that a burst of changes costs two, and answers cannot overtake each other. */
  async function fetchUntilFresh(): Promise<void> {
    while (stale) {
      stale = false;
      const asked = untrack(path);
      try {
        const answer = await (asked === undefined ? undefined : api<T>("GET", asked));
        if (asked === untrack(path)) setValue(() => answer);
        setError(undefined);
      } catch (thrown) {
        setError(messageOf(thrown));
      }
    }
    running = undefined;
  }

  function refetch(): Promise<void> {
    stale = true;
    running ??= fetchUntilFresh();
    return running;
  }

  createEffect(path, () => void refetch());
  onEvent((event) => {
    if (event.type === "reset" || (event.type === "changed" && topics.includes(event.topic))) void refetch();
  });
  return Object.assign(() => value(), { error, refetch });
}
