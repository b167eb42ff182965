import * as z from "zod";
import { findLocalServers } from "../../agent/providers/local.ts";
import { describeProviders, modelsOf, removeProvider, setUpProvider } from "../../agent/providers/setup.ts";
import { type Route, route } from "../route.ts";

export const providerRoutes: Route[] = [
  route({
    method: "GET",
    path: "/providers",
    summary: "The providers, where each one's key comes from, and the model in effect",
    handle: ({ agent }) => describeProviders(agent.host),
  }),
  route({
    method: "GET",
    path: "/providers/local",
    summary: "The local model servers that answer, with their models",
    handle: ({ agent }) => findLocalServers(agent.host),
  }),
  route({
    method: "PUT",
    path: "/providers/{id}",
    summary: "Test a key or an address, and store it if it works; with neither, test what is set up",
    body: z.strictObject({ key: z.string().trim().min(1).optional(), baseUrl: z.string().trim().min(1).optional() }),
    handle: ({ agent, params, body }) => setUpProvider(agent.host, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/providers/{id}",
    summary: "Forget a provider's stored key and address",
    handle: ({ agent, params }) => removeProvider(agent.host, params.id),
  }),
  route({
    method: "GET",
    path: "/providers/{id}/models",
    summary: "The models that a provider lists",
    handle: ({ agent, params }) => modelsOf(agent.host, params.id),
  }),
];
