// Feathers with its memory adapter. Usage: feathers.js PORT
const { feathers } = require("@feathersjs/feathers");
const { koa, rest, bodyParser, errorHandler } = require("@feathersjs/koa");
const { MemoryService } = require("@feathersjs/memory");

const app = koa(feathers()).use(errorHandler()).use(bodyParser()).configure(rest());
for (const name of ["projects", "flags"]) {
  app.use(name, new MemoryService({ paginate: { default: 3, max: 10 } }));
}
app.listen(process.argv[2], "127.0.0.1");
