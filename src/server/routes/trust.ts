import type { Route } from "../route.ts";

export const trustRoutes: Route[] = [];
