import type { Service } from "./service.ts";

export const startNotifications: Service = () => () => {};
