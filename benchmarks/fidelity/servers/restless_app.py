"""Flask-Restless-NG, which speaks JSON:API, on SQLite. Usage: restless_app.py PORT"""

import sys

import sqlalchemy as sql
from flask import Flask
from flask_restless import APIManager
from sqlalchemy import orm

Base = orm.declarative_base()


class Project(Base):
    __tablename__ = "projects"
    id = sql.Column(sql.Integer, primary_key=True)
    name = sql.Column(sql.String, unique=True, nullable=False)
    owner = sql.Column(sql.String, nullable=False)
    tier = sql.Column(sql.String, default="free")


class Flag(Base):
    __tablename__ = "flags"
    id = sql.Column(sql.Integer, primary_key=True)
    name = sql.Column(sql.String, nullable=False)
    owner = sql.Column(sql.String, nullable=False)
    enabled = sql.Column(sql.Boolean, default=False)
    rollout = sql.Column(sql.Integer)
    project_id = sql.Column(sql.ForeignKey("projects.id"))
    project = orm.relationship(Project, backref=orm.backref("flags", cascade="all, delete"))


engine = sql.create_engine("sqlite:///db.sqlite")
Base.metadata.create_all(engine)
app = Flask(__name__)
manager = APIManager(app, session=orm.scoped_session(orm.sessionmaker(engine)))
METHODS = ["GET", "POST", "PATCH", "DELETE"]
manager.create_api(Project, methods=METHODS, exclude=["flags"])
manager.create_api(Flag, methods=METHODS)
app.run(port=int(sys.argv[1]), threaded=False)
