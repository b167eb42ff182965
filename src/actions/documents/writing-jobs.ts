export const writingJobs = {
  createDocx: async () => (await import("./create/word.ts")).createDocx,
  createPdf: async () => (await import("./create/pdf/document.ts")).createPdf,
  createXlsx: async () => (await import("./create/workbook.ts")).createXlsx,
  createPptx: async () => (await import("./create/slides/deck.ts")).createPptx,
  createZip: async () => (await import("./create/archive.ts")).createZip,
  unpackZip: async () => (await import("./create/unpack.ts")).unpackZip,
  picturesIn: async () => (await import("./create/markdown.ts")).picturesIn,
  readBack: async () => (await import("./read-back.ts")).readBack,
};
