// When a job runs: reading what was asked for, finding the next time, and saying it in words.
import { Cron } from "croner";
import cronstrue from "cronstrue";
import { explain, Failure } from "../../host/failure.ts";
import type { When } from "./fields.ts";

type Unit = "minute" | "hour" | "day" | "week" | "month" | "year";

export interface Span {
  count: number;
  unit: Unit;
}

/** The zone is kept by name, since its offset changes through the year. */
export type Timing = { zone: string; cron: string } | { zone: string; start: number; every?: Span };

const UNITS: Record<Unit, RegExp> = {
  minute: /^(m|mins?|minutes?)$/,
  hour: /^(h|hrs?|hours?|hourly)$/,
  day: /^(d|days?|daily)$/,
  week: /^(w|weeks?|weekly)$/,
  month: /^(months?|monthly)$/,
  year: /^(years?|yearly)$/,
};

/** The timing that the fields ask for. With a zone alone, `before` keeps its time of day in that zone. */
export function readTiming(when: When, now: number, before?: Timing): Timing {
  const usual = before?.zone ?? Temporal.Now.timeZoneId();
  const zone = when.timezone && when.timezone !== usual ? readZone(when.timezone) : usual;
  const given = (["cron", "every", "at", "in"] as const).filter((field) => when[field] !== undefined);
  if (given.length === 0) {
    if (!before) throw new Failure('Say when it runs, with "at", "in", "every" or "cron".');
    if ("cron" in before || zone === before.zone) return { ...before, zone };
    const { epochMilliseconds: start } = local(before.start, before.zone).toPlainDateTime().toZonedDateTime(zone);
    return { ...before, zone, start };
  }
  if ((when.cron && given.length > 1) || (when.at && when.in))
    throw new Failure(`"${given.join('" and "')}" do not go together. Give one, or "every" with a first time.`);
  if (when.cron) return { zone, cron: readCron(when.cron, zone, now) };

  const every = when.every ? readSpan(when.every) : undefined;
  const wait = when.in ? readSpan(when.in) : every;
  const start = wait && !when.at ? step(local(now, zone), wait, 1) : readTime(when.at ?? "", local(now, zone));
  return { zone, start, every };
}

/** The first run later than `after`, however many were missed before it. */
export function nextRun(timing: Timing, after: number): number | null {
  if ("cron" in timing) return cron(timing.cron, timing.zone).nextRun(new Date(after))?.getTime() ?? null;
  const { start, every, zone } = timing;
  if (start > after) return start;
  if (!every) return null;
  // Always counted from the start, so that a late run or a short month does not shift those that follow.
  const first = local(start, zone);
  let steps = Math.floor(first.until(local(after, zone), { largestUnit: every.unit })[`${every.unit}s`] / every.count);
  while (step(first, every, steps) <= after) steps++;
  return step(first, every, steps);
}

/** As `nextRun`, for a job that is about to be saved. */
export function firstRun(timing: Timing, now: number): number {
  const next = nextRun(timing, now);
  if (next !== null) return next;
  throw new Failure(
    `That time has passed: it is now ${showTime(now, timing.zone)} in ${timing.zone}. Give a later one.`,
  );
}

export function nextRuns(timing: Timing, after: number, count: number): number[] {
  const next = count > 0 ? nextRun(timing, after) : null;
  return next === null ? [] : [next, ...nextRuns(timing, next, count - 1)];
}

export function inWords(timing: Timing): string {
  const { zone } = timing;
  if ("cron" in timing) return `${cronInWords(timing.cron)} (${zone})`;
  const { start, every } = timing;
  if (!every) return `Once, on ${showTime(start, zone)} (${zone})`;
  const span = every.count === 1 ? every.unit : `${every.count} ${every.unit}s`;
  return `Every ${span}, from ${showTime(start, zone)} (${zone})`;
}

/** "Mon 4 Jan 2027, 09:00" */
export function showTime(time: number, zone: string): string {
  const there = local(time, zone);
  const weekday = "Mon Tue Wed Thu Fri Sat Sun".split(" ")[there.dayOfWeek - 1];
  const month = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ")[there.month - 1];
  return `${weekday} ${there.day} ${month} ${there.year}, ${there.toPlainTime().toString({ smallestUnit: "minute" })}`;
}

function local(time: number, zone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(zone);
}

/** Minutes and hours are time that passes; days and longer keep the time of day. */
function step(from: Temporal.ZonedDateTime, { count, unit }: Span, times: number): number {
  return from.add({ [`${unit}s`]: count * times }).epochMilliseconds;
}

function cron(pattern: string, timezone: string): Cron {
  // With this rule "30 2,14 * * *" too runs once for each time on a day when the clocks change.
  return new Cron(pattern, { timezone, mode: "5-part", fixedTimeRule: "no-wildcard" });
}

function cronInWords(pattern: string): string {
  const words = cronstrue.toString(pattern, { use24HourTimeFormat: true });
  return /^At [\d:, and]+$/.test(words) ? `${words}, every day` : words;
}

function readCron(given: string, zone: string, now: number): string {
  const pattern = given.replace(/\s+/g, " ");
  const form = 'It takes minute, hour, day, month and weekday, as in "0 9 * * MON".';
  if (!/^(@\w+|\S+( \S+){4})$/.test(pattern)) throw new Failure(`"${given}" does not have five fields. ${form}`);
  try {
    if (nextRun({ zone, cron: pattern }, now) === null) throw new Failure("no such date ever comes");
    cronInWords(pattern);
    return pattern;
  } catch (error) {
    const cause = explain(error).replace(/^(CronPattern|Error): |\.$/g, "");
    throw new Failure(`"${given}" is not a usable cron expression: ${cause}. ${form}`);
  }
}

function readZone(name: string): string {
  // An offset, or an abbreviation such as EST, would be an hour off for half of the year.
  if (!/^(UTC|GMT|[a-z]+\/.+)$/i.test(name))
    throw new Failure(`"${name}" does not name a place. Give the time zone as in "America/New_York", or "UTC".`);
  try {
    return local(0, name.replaceAll(" ", "_")).timeZoneId;
  } catch {
    throw new Failure(`There is no time zone "${name}". Name one as in "Europe/Berlin".`);
  }
}

function readSpan(given: string): Span {
  const [, digits = "1", word = ""] = /^(?:every |in )?(?:an? |(\d{1,4}) ?)?([a-z]+)$/.exec(given.toLowerCase()) ?? [];
  const unit = (Object.keys(UNITS) as Unit[]).find((unit) => UNITS[unit].test(word));
  if (unit && Number(digits) > 0) return { count: Number(digits), unit };
  throw new Failure(
    `"${given}" is not a length of time. Give whole minutes, hours, days, weeks, months or years, as in "90 minutes"; for days of the week use "cron".`,
  );
}

function readTime(given: string, now: Temporal.ZonedDateTime): number {
  const text = given.replace(/(^|[ T])(\d:)/, "$10$2");
  try {
    if (/^\d\d:\d\d(:\d\d)?$/.test(text)) {
      const today = now.withPlainTime(text).epochMilliseconds;
      return today > now.epochMilliseconds ? today : now.add({ days: 1 }).withPlainTime(text).epochMilliseconds;
    }
    if (/:.*(z|[+-]\d\d(:?\d\d)?)(\[.*\])?$/i.test(text)) return Temporal.Instant.from(text).epochMilliseconds;
    if (text.includes(":")) return Temporal.PlainDateTime.from(text).toZonedDateTime(now.timeZoneId).epochMilliseconds;
  } catch {
    // The message below serves for an impossible date too.
  }
  throw new Failure(`"${given}" is not a date with a time. Write it as "2030-01-31 17:00", or "17:00" for the next.`);
}
