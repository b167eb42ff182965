import { createResolver } from "../../src/actions/web/approach.ts";

/**
 * Stands in for the internet: names resolve by `dns`, and whatever is not for the site itself is sent to the site
 * in its place, so that no other address is ever contacted. Returns the addresses that Mori asked for.
 */
export function fakeInternet(user, site, dns = {}) {
  const { host } = user.engine();
  const asked = { lookups: [], requests: [] };
  host.use(createResolver).lookup = async (name) => {
    asked.lookups.push(name);
    return dns[name] ?? ["203.0.113.7"];
  };
  host.network.fetch = (input, init) => {
    const url = new URL(input);
    asked.requests.push(url.href);
    return fetch(site.url + url.pathname + url.search, init);
  };
  return asked;
}

/** For `user.scope`: the user's words held exactly these. */
export function naming(...names) {
  return { named: (text) => names.includes(text) };
}
