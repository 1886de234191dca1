// Two models behind Sails's RESTful blueprints, on its default datastore.
const name = {type: "string", required: true, unique: true};

require("sails").lift({
  appPath: process.cwd(),
  explicitHost: "127.0.0.1",
  port: Number(process.env.PORT),
  globals: false,
  hooks: {orm: require("sails-hook-orm"), session: false, views: false, i18n: false},
  blueprints: {rest: true, shortcuts: false},
  // The attributes that `sails new` gives every model.
  models: {
    migrate: "drop",
    attributes: {
      createdAt: {type: "number", autoCreatedAt: true},
      updatedAt: {type: "number", autoUpdatedAt: true},
      id: {type: "number", autoIncrement: true},
    },
  },
  orm: {
    moduleDefinitions: {
      models: {
        config: {attributes: {name, timeout: {type: "number", required: true, isInteger: true}}},
        route: {attributes: {name: {...name}, config: {model: "config", required: true}}},
      },
    },
  },
});
