import type { Route } from "../route.ts";

export const desktopRoutes: Route[] = [];
