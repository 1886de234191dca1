// PouchDB's CouchDB API, in memory. Usage: pouchdb.js PORT
const PouchDB = require("pouchdb-core")
  .plugin(require("pouchdb-adapter-memory"))
  .plugin(require("pouchdb-mapreduce"))
  .defaults({ adapter: "memory" });
require("express-pouchdb")(PouchDB, { mode: "minimumForPouchDB" }).listen(process.argv[2], "127.0.0.1");
