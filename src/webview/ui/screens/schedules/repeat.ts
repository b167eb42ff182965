// The editor's plain choices, and the timing fields that they stand for.
import type { When } from "../../../../actions/schedules/fields.ts";
import type { Timing } from "../../../../actions/schedules/timing.ts";

export const KINDS = [
  { value: "once", label: "Once" },
  { value: "daily", label: "Every day" },
  { value: "weekdays", label: "Monday to Friday" },
  { value: "weekly", label: "Every week" },
  { value: "interval", label: "At an interval" },
  { value: "cron", label: "By a cron expression" },
] as const;

export const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"].map((label) => ({
  value: label.slice(0, 3).toUpperCase(),
  label,
}));

export interface Repeat {
  kind: (typeof KINDS)[number]["value"];
  time: string;
  day: string;
  at: string;
  every: string;
  cron: string;
  zone: string;
}

export function repeatOf(timing?: Timing): Repeat {
  const zone = timing?.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const blank: Repeat = { kind: "daily", time: "09:00", day: "MON", at: "", every: "1 hour", cron: "0 9 1 * *", zone };
  if (!timing) return blank;
  if ("start" in timing) {
    const { start, every } = timing;
    // Swedish writes dates as a date field wants them.
    const at = new Date(start).toLocaleString("sv", { timeZone: zone }).slice(0, 16).replace(" ", "T");
    if (!every) return { ...blank, kind: "once", at };
    return { ...blank, kind: "interval", at, every: `${every.count} ${every.unit}${every.count > 1 ? "s" : ""}` };
  }
  const { cron } = timing;
  const [, minute = "", hour = "", days = ""] = /^(\d+) (\d+) \* \* (\S+)$/.exec(cron.toUpperCase()) ?? [];
  const day = DAYS.find(({ value }, i) => days === value || days === String(i + 1))?.value;
  const kind = days === "*" ? "daily" : days === "MON-FRI" || days === "1-5" ? "weekdays" : day ? "weekly" : "cron";
  const time = hour ? `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` : blank.time;
  return { ...blank, kind, cron, time, day: day ?? blank.day };
}

/** Gives nothing while a field that it needs is empty. */
export function whenOf({ kind, time, day, at, every, cron, zone: timezone }: Repeat): When | undefined {
  if (kind === "once") return at ? { at, timezone } : undefined;
  if (kind === "interval") return every ? { every, timezone, ...(at && { at }) } : undefined;
  if (kind === "cron") return cron ? { cron, timezone } : undefined;
  const [hour, minute] = time.split(":").map(Number);
  const days = { daily: "*", weekdays: "MON-FRI", weekly: day }[kind];
  return time ? { cron: `${minute} ${hour} * * ${days}`, timezone } : undefined;
}
