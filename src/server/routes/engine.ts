import * as z from "zod";
import { Settings, type SettingsPatch } from "../../host/settings.ts";
import { type Route, route } from "../route.ts";

export const engineRoutes: Route[] = [
  route({
    method: "GET",
    path: "/events",
    summary: "The event stream, as server-sent events; `Last-Event-ID` or `after` resumes it",
    query: z.object({ session: z.string().optional(), after: z.string().optional() }),
    handle: ({ stream, query, request }) =>
      stream.respond(request.headers.get("last-event-id") ?? query.after, query.session),
  }),
  route({
    method: "GET",
    path: "/questions",
    summary: "The approvals and other questions that wait for an answer",
    handle: ({ agent }) => agent.questions.pending(),
  }),
  route({
    method: "POST",
    path: "/questions/{id}",
    summary: "Answer a question, once",
    body: z.strictObject({
      approved: z.boolean(),
      remember: z.boolean().optional(),
      word: z.string().optional(),
      feedback: z.string().optional(),
      values: z.record(z.string(), z.unknown()).optional(),
    }),
    handle: ({ agent, params, body }) => agent.questions.answer(params.id, body),
  }),
  route({
    method: "GET",
    path: "/commands",
    summary: "The slash commands",
    handle: ({ agent }) => agent.commands().map(({ name, usage, description }) => ({ name, usage, description })),
  }),
  route({
    method: "GET",
    path: "/settings",
    summary: "The settings",
    handle: ({ agent }) => agent.host.settings.get(),
  }),
  route({
    method: "PATCH",
    path: "/settings",
    summary: "Change settings; null puts one back to its default",
    body: z.partialRecord(Settings.keyof(), z.unknown()),
    handle: ({ agent, body }) => agent.host.settings.update(body as SettingsPatch),
  }),
  route({
    method: "POST",
    path: "/token",
    summary: "Replace the API token; the old one stops working at once",
    handle({ access, stream }) {
      stream.disconnect();
      return { token: access.rotate() };
    },
  }),
];
