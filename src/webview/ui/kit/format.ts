const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** 12.4K */
export function count(value: number): string {
  return compact.format(value);
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(1))} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

export function dateTime(time: number): string {
  return absolute.format(time);
}

/** "5 minutes ago", or "in 2 hours". */
export function ago(time: number): string {
  const minutes = (time - Date.now()) / 60_000;
  if (Math.abs(minutes) < 1) return minutes > 0 ? "in a moment" : "just now";
  if (Math.abs(minutes) < 59.5) return relative.format(Math.round(minutes), "minute");
  if (Math.abs(minutes) < 23.5 * 60) return relative.format(Math.round(minutes / 60), "hour");
  return relative.format(Math.round(minutes / 1440), "day");
}
