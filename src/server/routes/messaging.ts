import type { Route } from "../route.ts";

export const messagingRoutes: Route[] = [];
