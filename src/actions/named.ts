/** Whether words hold a name whole: "example.com" does not name "ample.com", nor "example.com.net". */
export function mentions(words: string, name: string): boolean {
  return new RegExp(`(?<![\\w-])${RegExp.escape(name)}(?![\\w-]|\\.\\w)`, "i").test(words);
}
