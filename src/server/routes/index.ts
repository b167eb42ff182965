import { describeApi } from "../openapi.ts";
import { type Route, route } from "../route.ts";
import { boardRoutes } from "./board.ts";
import { browserRoutes } from "./browser.ts";
import { connectionRoutes } from "./connections.ts";
import { desktopRoutes } from "./desktop.ts";
import { engineRoutes } from "./engine.ts";
import { memoryRoutes } from "./memory.ts";
import { messagingRoutes } from "./messaging.ts";
import { providerRoutes } from "./providers.ts";
import { scheduleRoutes } from "./schedules.ts";
import { sessionRoutes } from "./sessions.ts";
import { trustRoutes } from "./trust.ts";

export const routes: Route[] = [
  ...sessionRoutes,
  ...engineRoutes,
  ...providerRoutes,
  ...trustRoutes,
  ...desktopRoutes,
  ...connectionRoutes,
  ...boardRoutes,
  ...memoryRoutes,
  ...browserRoutes,
  ...messagingRoutes,
  ...scheduleRoutes,
  route({ method: "GET", path: "/openapi.json", summary: "This description", handle: () => describeApi(routes) }),
];
