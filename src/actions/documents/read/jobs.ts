export const readingJobs = {
  toMarkdown: async () => (await import("./markdown.ts")).toMarkdown,
  readDocument: async () => (await import("./markdown.ts")).readDocument,
  loadTables: async () => (await import("../query/load.ts")).loadTables,
  runQuery: async () => (await import("../query/run.ts")).runQuery,
};
