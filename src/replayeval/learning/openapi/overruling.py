"""Where traffic beats the document: limits that the service was seen not to hold."""

from __future__ import annotations

import contextlib
from collections import Counter

from replayeval.core.jsontext import JsonObject
from replayeval.learning.files.support import Support
from replayeval.learning.histories.timeline import steps_of
from replayeval.learning.lesson import Lesson
from replayeval.service.kind import path_shape
from replayeval.service.refusal import Refusal
from replayeval.service.schemas import schema_faults


def note_overruled(lesson: Lesson, documented: JsonObject) -> None:
    """Add to a lesson each documented limit that the service was seen not to follow."""
    priors = {path_shape(kind["path"]): kind for kind in documented.get("resources", {}).values()}
    for name, settings in lesson.settings["resources"].items():
        schemas = priors.get(path_shape(settings["path"]), {}).get("schemas")
        if not schemas:
            continue
        broken: Counter[str] = Counter()
        for step in steps_of(lesson.timelines, name):
            kind = step.call.kind.model_copy(update={"schemas": schemas})
            with contextlib.suppress(Refusal):
                faults = schema_faults(kind, step.key.method, step.call.body)
                if step.wrote:
                    broken.update(fault.name for fault in faults)
                elif step.violation and step.violation.cause == "invalid" and not faults:
                    broken[f"{step.violation.field} limits"] += 1  # The service is the stricter.
        if broken:
            settings["overruled"] = sorted(broken)
            lesson.supports["resources", name, "overruled"] = Support("seen", broken.total())
