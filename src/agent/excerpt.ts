/** Text on one line, with its middle left out if it is too long. */
export function excerpt(text: string, length: number): string {
  const kept = text.length <= length ? text : `${text.slice(0, length * 0.7)} … ${text.slice(-length * 0.3)}`;
  return kept.replace(/\s+/g, " ").trim().toWellFormed();
}
