import { render } from "@solidjs/web";
import { followEvents } from "./api/events.ts";
import { App } from "./shell/app.tsx";

render(() => <App />, document.body);
void followEvents();
