import type { z } from "zod";
import { Failure } from "./failure.ts";

/** Parses a value, or throws one line that names each wrong field. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, subject: string): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  throw new Failure(`${subject}: ${result.error.issues.slice(0, 5).map(describe).join("; ")}.`);
}

function describe(issue: z.core.$ZodIssue): string {
  const field = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    return `${issue.keys.map((key) => `"${field ? `${field}.` : ""}${key}"`).join(", ")} is not known`;
  }
  if (field && issue.input === undefined) return `"${field}" is required`;
  const message = issue.message.replace(/^Invalid (input|option): /, "");
  return field ? `"${field}": ${message}` : message;
}
