export const readingJobs = {
  toMarkdown: async () => (await import("./markdown.ts")).toMarkdown,
};
