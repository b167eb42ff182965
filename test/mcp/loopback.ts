// Preloaded into other people's servers, which would otherwise listen on every address.
import { Server as HttpServer } from "node:http";

const { listen } = HttpServer.prototype;
HttpServer.prototype.listen = function (port, ready) {
  this.once("listening", () => process.env.SAY_PORT && console.log(`port=${this.address().port};`));
  return listen.call(this, Number(port), "127.0.0.1", ready);
};
