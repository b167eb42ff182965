export const writingJobs = {};
