import type { Scope } from "../scope.ts";

/** The lines that each conversation was last shown. Kept apart, so that planning a step loads no browser code. */
export function createLastLines(): Map<string, string[]> {
  return new Map();
}

/** An element as the person would call it. */
export function nameRef({ host, session }: Scope, ref: number): string {
  const line = host
    .use(createLastLines)
    .get(session)
    ?.find((each) => each.includes(`[ref=e${ref}]`));
  const name = /^[\s#]*\w+ "(.*)" \[ref=/.exec(line ?? "")?.[1];
  return name ? `"${name.slice(0, 60).toWellFormed()}"` : `element e${ref}`;
}
