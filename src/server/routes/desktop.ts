import { z } from "zod";
import { openLink } from "../../host/opener.ts";
import { type Route, route } from "../route.ts";

export const desktopRoutes: Route[] = [
  route({
    method: "POST",
    path: "/open",
    summary: "Open a web or mail link in the default program",
    body: z.strictObject({ url: z.string() }),
    handle: ({ agent, body }) => openLink(agent.host, body.url),
  }),
];
