export const readingJobs = {
  toMarkdown: async () => (await import("./markdown.ts")).toMarkdown,
  readDocument: async () => (await import("./markdown.ts")).readDocument,
};
