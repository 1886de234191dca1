"""Two tables behind PiccoloCRUD, on SQLite."""

import os

import uvicorn
from piccolo.columns import ForeignKey, Integer, Varchar
from piccolo.engine.sqlite import SQLiteEngine
from piccolo.table import Table, create_db_tables_sync
from piccolo_api.crud.endpoints import PiccoloCRUD
from starlette.applications import Starlette
from starlette.routing import Mount

DB = SQLiteEngine(path="app.sqlite")


class Config(Table, db=DB):
    name = Varchar(unique=True, required=True)
    timeout = Integer(required=True)


class Route(Table, db=DB):
    name = Varchar(unique=True, required=True)
    config = ForeignKey(Config, null=False, required=True)


create_db_tables_sync(Config, Route)
app = Starlette(
    routes=[
        Mount("/configs", PiccoloCRUD(Config, read_only=False)),
        Mount("/routes", PiccoloCRUD(Route, read_only=False)),
    ]
)
uvicorn.run(app, host="127.0.0.1", port=int(os.environ["PORT"]))
