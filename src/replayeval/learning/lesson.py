"""The result of learning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from replayeval.core.jsontext import JsonObject
from replayeval.learning.files.support import Supports
from replayeval.learning.histories.timeline import Timeline
from replayeval.learning.testing.playback import Playback
from replayeval.service.description import ServiceDescription


@dataclass(frozen=True, slots=True)
class Lesson:
    settings: JsonObject
    """A service description as plain values."""
    supports: Supports
    timelines: Sequence[Timeline]
    playback: Playback
    """How the settings do on the evidence that they were learned from."""
    by_ids: ServiceDescription
    """The settings without keys, as playing back needs them."""
