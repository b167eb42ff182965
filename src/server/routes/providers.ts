import type { Route } from "../route.ts";

export const providerRoutes: Route[] = [];
