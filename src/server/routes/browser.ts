import type { Route } from "../route.ts";

export const browserRoutes: Route[] = [];
