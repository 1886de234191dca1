// Two models behind LoopBack's generated CRUD controllers, on its in-memory connector.
const {Entity, ModelDefinition, defineCrudRepositoryClass, defineModelClass, juggler} =
  require("@loopback/repository");
const {RestApplication} = require("@loopback/rest");
const {defineCrudRestController} = require("@loopback/rest-crud");
const {inject} = require("@loopback/core");

const app = new RestApplication({
  rest: {host: "127.0.0.1", port: Number(process.env.PORT), apiExplorer: {disabled: true}},
});
const db = new juggler.DataSource({name: "db", connector: "memory"});

function expose(name, basePath, properties) {
  const model = defineModelClass(Entity, new ModelDefinition({name, properties}));
  const Repository = defineCrudRepositoryClass(model);
  const Controller = defineCrudRestController(model, {basePath});
  const repository = new Repository(db);
  repository.modelClass.validatesUniquenessOf("name");
  app.bind(`repositories.${name}`).to(repository);
  inject(`repositories.${name}`)(Controller, undefined, 0);
  app.controller(Controller);
}

const id = {type: "number", id: true, generated: true};
expose("Config", "/configs", {
  id,
  name: {type: "string", required: true},
  timeout: {type: "number", required: true, jsonSchema: {type: "integer", minimum: 0}},
});
expose("Route", "/routes", {
  id,
  name: {type: "string", required: true},
  configId: {type: "number", required: true},
});

app.start();
