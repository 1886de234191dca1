"""FastAPI and SQLModel, laid out as their tutorial does. Usage: fastapi_app.py PORT"""

import sys
import uuid
from datetime import UTC, datetime

import uvicorn
from fastapi import FastAPI, HTTPException
from sqlmodel import Field, Session, SQLModel, create_engine, select


class ProjectIn(SQLModel):
    name: str
    owner: str
    tier: str = "free"


class Project(ProjectIn, table=True):
    id: uuid.UUID = Field(default_factory=uuid.uuid4, primary_key=True)
    version: int = 1
    slug: str = ""


class FlagIn(SQLModel):
    name: str
    owner: str
    enabled: bool = False
    rollout: int | None = None


class FlagChange(SQLModel):
    owner: str | None = None
    enabled: bool | None = None
    rollout: int | None = None


class Flag(FlagIn, table=True):
    id: int | None = Field(default=None, primary_key=True)
    project_id: uuid.UUID = Field(foreign_key="project.id")
    updated_at: datetime | None = None


engine = create_engine("sqlite:///db.sqlite", connect_args={"check_same_thread": False})
SQLModel.metadata.create_all(engine)
db, app = Session(engine), FastAPI()


def found(model, key):
    if not (row := db.get(model, key)):
        raise HTTPException(404, f"{model.__name__} {key} not found")
    return row


def saved(row):
    db.add(row)
    db.commit()
    db.refresh(row)
    return row


@app.post("/projects", status_code=201)
async def create_project(body: ProjectIn):
    if db.exec(select(Project).where(Project.name == body.name)).first():
        raise HTTPException(409, f"A project named '{body.name}' already exists")
    return saved(Project(**body.model_dump(), slug=body.name.upper()))


@app.get("/projects")
async def list_projects(owner: str | None = None, offset: int = 0, limit: int = 100):
    rows = [row for row in db.exec(select(Project).order_by("name")) if owner in (None, row.owner)]
    return {"data": rows[offset : offset + limit], "count": len(rows)}


@app.get("/projects/{key}")
async def read_project(key: uuid.UUID):
    return found(Project, key)


@app.put("/projects/{key}")
async def replace_project(key: uuid.UUID, body: ProjectIn):
    row = found(Project, key)
    return saved(row.sqlmodel_update({**body.model_dump(), "version": row.version + 1}))


@app.delete("/projects/{key}")
async def delete_project(key: uuid.UUID):
    if await list_flags(key):
        raise HTTPException(409, "The project still has flags")
    db.delete(found(Project, key))
    db.commit()
    return {"ok": True}


@app.post("/projects/{key}/flags", status_code=201)
async def create_flag(key: uuid.UUID, body: FlagIn):
    return saved(Flag(**body.model_dump(), project_id=found(Project, key).id))


@app.get("/projects/{key}/flags")
async def list_flags(key: uuid.UUID):
    return db.exec(select(Flag).where(Flag.project_id == found(Project, key).id)).all()


@app.get("/flags/{key}")
async def read_flag(key: int):
    return found(Flag, key)


@app.patch("/flags/{key}")
async def change_flag(key: int, body: FlagChange):
    changes = {**body.model_dump(exclude_unset=True), "updated_at": datetime.now(UTC)}
    return saved(found(Flag, key).sqlmodel_update(changes))


@app.delete("/flags/{key}", status_code=204)
async def delete_flag(key: int):
    db.delete(found(Flag, key))
    db.commit()


uvicorn.run(app, port=int(sys.argv[1]))
