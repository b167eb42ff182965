// What the actions and the API both take.
import * as z from "zod";

const short = z.string().trim().min(1).max(200);

export const When = z.strictObject({
  cron: short.optional().describe('Five fields. Mondays at 09:00 is "0 9 * * MON"'),
  every: short.optional().describe('An interval, such as "30 minutes" or "2 weeks"'),
  at: short.optional().describe('The only run, or the first with `every`: "2030-01-31 17:00", or "17:00" for the next'),
  in: short.optional().describe('In place of `at`: "20 minutes" from now'),
  timezone: short.optional().describe('Such as "Europe/Berlin"; by default the computer\'s'),
});
export type When = z.infer<typeof When>;

export const NewJob = z.strictObject({
  prompt: z.string().trim().min(1).max(20_000).describe("The whole task of one run, which sees nothing of this chat"),
  name: short.optional(),
  ...When.shape,
  reminder: z.boolean().optional().describe("Only show `prompt` to the user as a notification"),
  send_to: z
    .union([z.array(short).max(100), z.string().max(20_000)])
    .optional()
    .describe('Where it may send without asking: mail addresses, "telegram", "discord" or "discord:CHANNEL_ID"'),
  folder: z.string().optional().describe("Its working folder"),
  model: z.string().trim().max(200).optional(),
});

export const JobChange = NewJob.partial().extend({ paused: z.boolean().optional() });
export type JobChange = z.infer<typeof JobChange>;
