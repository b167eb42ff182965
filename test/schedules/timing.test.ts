import { expect, test } from "bun:test";
import fc from "fast-check";
import { firstRun, inWords, nextRun, nextRuns, readTiming, showTime } from "../../src/actions/schedules/timing.ts";
import { repeatOf, whenOf } from "../../src/webview/ui/screens/schedules/repeat.ts";

const NOW = Date.parse("2027-03-12T12:00Z");
const timezone = "America/New_York";

function runs(when, count, from = NOW) {
  const timing = readTiming({ timezone, ...when }, from);
  return nextRuns(timing, from, count).map((time) => new Date(time).toISOString().slice(5, 16));
}

test.each([{ cron: "0 9 * * *" }, { every: "day", at: "9:00" }])("%j stays at nine when the clocks change", (when) => {
  expect(runs(when, 3)).toEqual(["03-12T14:00", "03-13T14:00", "03-14T13:00"]);
  expect(runs(when, 2, Date.parse("2027-11-06T00:00Z"))).toEqual(["11-06T13:00", "11-07T14:00"]);
});

test("a time that the clocks skip or repeat runs once", () => {
  expect(runs({ cron: "30 2,14 * * *" }, 3, Date.parse("2027-03-14T00:00Z"))).toEqual([
    "03-14T07:00",
    "03-14T18:30",
    "03-15T06:30",
  ]);
  for (const when of [{ cron: "30 1 * * *" }, { every: "1 day", at: "01:30" }])
    expect(runs(when, 2, Date.parse("2027-11-07T00:00Z"))).toEqual(["11-07T05:30", "11-08T06:30"]);
});

test("hours are time that passes, and a short month does not shift the later ones", () => {
  expect(runs({ every: "24h" }, 2)).toEqual(["03-13T12:00", "03-14T12:00"]);
  expect(runs({ every: "month", at: "2027-03-31 08:00" }, 3)).toEqual(["03-31T12:00", "04-30T12:00", "05-31T12:00"]);
});

test.each([
  [{ in: "20 minutes" }, "Once, on Fri 12 Mar 2027, 07:20"],
  [{ in: "an hour" }, "Once, on Fri 12 Mar 2027, 08:00"],
  [{ at: "6:30" }, "Once, on Sat 13 Mar 2027, 06:30"],
  [{ at: "2027-04-01T17:00:00" }, "Once, on Thu 1 Apr 2027, 17:00"],
  [{ at: "2027-04-01T17:00Z" }, "Once, on Thu 1 Apr 2027, 13:00"],
  [{ at: "2027-04-01 17:00+02:00" }, "Once, on Thu 1 Apr 2027, 11:00"],
  [{ every: "2 Weeks", at: "2027-03-15 09:00" }, "Every 2 weeks, from Mon 15 Mar 2027, 09:00"],
  [{ cron: "0  9 * * mon" }, "At 09:00, only on Monday"],
  [{ cron: "@daily" }, "At 00:00, every day"],
  [{ cron: "0 9,17 * * *", timezone: "america/new york" }, "At 09:00 and 17:00, every day"],
])("%j is said as %s", (when, words) => {
  expect(inWords(readTiming({ timezone, ...when }, NOW))).toBe(`${words} (${timezone})`);
});

test.each([
  [{}, "Say when"],
  [{ cron: "0 9 * * *", at: "09:00" }, "do not go together"],
  [{ cron: "* * * * * *" }, "five fields"],
  [{ cron: "61 9 * * *" }, "Invalid value for minute: 61"],
  [{ cron: "0 9 30 2 *" }, "no such date"],
  [{ cron: "@reboot" }, "not a usable cron"],
  [{ every: "30 seconds" }, "whole minutes"],
  [{ every: "0 minutes" }, "not a length of time"],
  [{ every: "Monday" }, 'use "cron"'],
  [{ at: "2027-02-30 09:00" }, "not a date with a time"],
  [{ at: "03/04/2027 09:00" }, "not a date with a time"],
  [{ at: "2027-04-01" }, "not a date with a time"],
  [{ at: "2026-04-01 09:00" }, "it is now Fri 12 Mar 2027, 07:00"],
  [{ in: "1h", timezone: "EST" }, "does not name a place"],
  [{ in: "1h", timezone: "+02:00" }, "does not name a place"],
  [{ in: "1h", timezone: "Europe/Atlantis" }, "no time zone"],
])("%j is refused with its cause", (when, cause) => {
  expect(() => firstRun(readTiming({ timezone, ...when }, NOW), NOW)).toThrow(cause);
});

test("a new zone alone keeps the time of day", () => {
  const before = readTiming({ timezone, every: "day", at: "09:00" }, NOW);
  const moved = readTiming({ timezone: "Asia/Tokyo" }, NOW, before);
  expect(showTime(nextRun(moved, NOW), moved.zone)).toBe("Sat 13 Mar 2027, 09:00");
});

test("the run after a sleep of any length is one that the job would have had anyway", () => {
  const zones = fc.constantFrom(timezone, "Europe/Berlin", "Australia/Lord_Howe", "Asia/Kathmandu");
  const whens = fc.oneof(
    fc
      .tuple(fc.integer({ min: 1, max: 40 }), fc.constantFrom("minutes", "hours", "days", "weeks", "months"))
      .map((span) => ({ every: span.join(" ") })),
    fc.constantFrom("30 2 * * *", "0 9 * * MON", "15 1,2 * * SUN", "0 0 L * *").map((cron) => ({ cron })),
  );
  const shares = fc.double({ min: 0, max: 0.999, noNaN: true });
  fc.assert(
    fc.property(zones, whens, fc.nat(365 * 48), shares, (timezone, when, halfHours, share) => {
      const made = NOW + halfHours * 1_800_000;
      const timing = readTiming({ timezone, ...when }, made);
      const all = nextRuns(timing, made, 12);
      const woken = made + Math.floor((all.at(-1) - made) * share);
      expect(nextRun(timing, woken)).toBe(all.find((time) => time > woken));
    }),
    { seed: 9, numRuns: 150 },
  );
});

test.each([
  { cron: "5 7 * * *" },
  { cron: "0 9 * * 1-5" },
  { cron: "0 9 * * 7" },
  { cron: "0 9 1,15 * *" },
  { at: "2027-07-01 00:15" },
  { every: "2 weeks", at: "2027-03-15 09:00" },
])("the editor shows %j without changing it", (when) => {
  const timing = readTiming({ timezone, ...when }, NOW);
  expect(runs(whenOf(repeatOf(timing)), 9)).toEqual(runs(when, 9));
});
