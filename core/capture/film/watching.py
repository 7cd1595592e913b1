"""Who is in a video, and where one of them is in each picture."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.base import disk_cache
from core.base.arrays import Floats
from core.base.progress import SILENT, Progress
from core.capture.film import landmarks
from core.capture.film.blazepose import BlazePose, Body, Crop
from core.capture.film.video import Frame, Video, opened

RATE = 20
"""Pictures that are read in a second of life."""
_SURVEYED = (0.0, 0.15, 0.35, 0.6, 0.85)
"""The shares of a video at which its people are counted."""
_MOST_PEOPLE = 8
_PRESENT = 0.5
_CLOSE_LOOK_SECONDS = 0.5
"""How often a picture with nobody in it is searched piece by piece."""
_OTHER_CLOTHES = 0.06
"""How much more a body must look like somebody else, in mean colour, to be taken for them."""


class Person(NamedTuple):
    time: float
    """When they were counted."""
    box: tuple[float, float, float, float]
    """Left, top, right and bottom then, in pixels."""
    crop: Crop
    look: Floats


class Sighting(NamedTuple):
    """One person in the pictures that were read, as the model marked them. See `Body`."""

    times: Floats
    presence: Floats
    picture: Floats
    space: Floats
    visible: Floats


def people_in(video: Video, progress: Progress = SILENT) -> list[Person]:
    """From left to right, in the picture that shows the most."""
    if (kept := disk_cache.fetch(key := cache_key(video, "people"))) is None:
        model, most, when = BlazePose(), list[Body](), 0.0
        with opened(video.path) as reel:
            for done, share in enumerate(_SURVEYED):
                progress.report(done / len(_SURVEYED), "Looking for people")
                frame = reel.frame_at(share * video.duration)
                if frame and len(found := _bodies(model, frame, closely=True)) > len(most):
                    most, when = sorted(found, key=lambda body: body.crop.centre.real), frame.time
        kept = {
            "time": np.full(len(most), when),
            "box": np.array([[*body.picture.min(axis=0), *body.picture.max(axis=0)] for body in most]),
            "crop": np.array([body.crop for body in most]),
            "look": np.array([body.look for body in most]),
        }
        disk_cache.store(key, kept)
    rows = zip(*(kept[name] for name in Person._fields), strict=True)
    return [Person(float(time), tuple(box), Crop(*crop.tolist()), look) for time, box, crop, look in rows]


def likeliest(people: Sequence[Person], video: Video) -> int:
    """The dancer is tall in the picture, and near its middle."""

    def prominence(index: int) -> float:
        crop = people[index].crop
        return abs(crop.up) * (1 - 0.6 * abs(crop.centre.real / video.width - 0.5))

    return max(range(len(people)), key=prominence, default=0)


def watch(video: Video, people: Sequence[Person], who: int, progress: Progress = SILENT) -> Sighting:
    """Follows `people[who]`, or with no people whoever comes. Previews each time and its picture's marks."""
    if (kept := disk_cache.fetch(key := cache_key(video, f"sighting{who}"))) is None:
        unseen = (
            0.0,
            np.zeros((landmarks.COUNT, 2)),
            np.zeros((landmarks.COUNT, 3)),
            np.zeros(landmarks.COUNT),
        )
        rows = []
        for time, body in _followed(video, people, who):
            progress.report(time / video.duration, "Watching the video")
            progress.preview(lambda: (time, body and body.picture))  # noqa: B023
            rows.append([np.float32(part) for part in (time, *(body[:4] if body else unseen))])
        kept = dict(zip(Sighting._fields, map(np.array, zip(*rows, strict=True)), strict=True))
        disk_cache.store(key, kept)
    return Sighting(**{name: values.astype(float) for name, values in kept.items()})


def _followed(video: Video, people: Sequence[Person], who: int) -> Iterator[tuple[float, Body | None]]:
    model, searched = BlazePose(), -np.inf
    last, body = people[who].crop if people else None, None

    def is_theirs(body: Body) -> bool:
        unlike = [np.abs(body.look - person.look).mean() for person in people]
        return body.presence > _PRESENT and not (people and unlike[who] > min(unlike) + _OTHER_CLOTHES)

    with opened(video.path) as reel:
        for index, frame in enumerate(reel.frames(RATE / video.slowed)):
            flipped = index % 2 == 1
            if body and not is_theirs(body := model.mark(frame, body.crop, flipped=flipped)):
                body = None
            if not body:
                if closely := frame.time >= searched + _CLOSE_LOOK_SECONDS:
                    searched = frame.time
                found = filter(is_theirs, _bodies(model, frame, closely=closely, also=last))
                if nearest := min(found, key=lambda one: _apart(one.crop, last), default=None):
                    body = model.mark(frame, nearest.crop, flipped=flipped)
            last = body.crop if body else last
            yield frame.time, body


def _apart(crop: Crop, other: Crop | None) -> float:
    """With no other, the largest is nearest."""
    return abs(crop.centre - other.centre) + abs(abs(crop.up) - abs(other.up)) if other else -abs(crop.up)


def _bodies(model: BlazePose, frame: Frame, *, closely: bool, also: Crop | None = None) -> list[Body]:
    """The finder looks for faces, so `also`, where somebody last was, helps with a back that is turned."""
    crops = [crop for piece in _pieces(frame, closely) for crop in model.find(frame, piece)]
    tried, bodies = list[Crop](), list[Body]()
    for crop in crops + [also] * closely if also else crops:
        if len(bodies) == _MOST_PEOPLE or any(_apart(crop, other) < 0.25 * abs(other.up) for other in tried):
            continue
        tried.append(crop)
        body = model.mark(frame, crop)
        # A second look, in the crop that the body itself asks for, settles it and drops what only seemed one.
        if body.presence > _PRESENT and (body := model.mark(frame, body.crop)).presence > 0.9:
            tried.append(body.crop)
            if not any(_is_same(body, other) for other in bodies):
                bodies.append(body)
    return bodies


def _is_same(body: Body, other: Body) -> bool:
    """They share a trunk or, where one is a wrong guess at the other's size, a face."""
    apart = body.picture - other.picture
    trunks, faces = apart[landmarks.SHOULDERS + landmarks.HIPS].mean(axis=0), apart[landmarks.NOSE]
    size = max(abs(body.crop.up), abs(other.crop.up))
    return bool(min(np.linalg.norm(trunks), 1.5 * np.linalg.norm(faces)) < 0.15 * size)


def _pieces(frame: Frame, closely: bool) -> Iterator[Crop]:
    """The whole picture and, `closely`, overlapping squares in which a small figure is large enough."""
    yield Crop(complex(frame.width, frame.height) / 2, -0.5j * max(frame.width, frame.height))
    side = min(frame.width, frame.height, 0.6 * max(frame.width, frame.height))
    across, down = (
        np.linspace(side / 2, whole - side / 2, min(int(np.ceil(2 * whole / side - 1.2)), 7))
        for whole in (frame.width, frame.height)
    )
    if closely:
        yield from (Crop(complex(x, y), -0.5j * side) for x in across for y in down)


def cache_key(video: Video, kind: str) -> str:
    """Only marks are kept, never pictures. A video is too large to be known by its content."""
    found = video.path.stat()
    named = f"{video.path.resolve()!a} {found.st_size} {found.st_mtime_ns} {_recipe()}"
    return f"{kind}-{hashlib.sha256(named.encode()).hexdigest()[:32]}"


@cache
def _recipe() -> str:
    return disk_cache.recipe(
        Path(__file__).with_name(f"{name}.py") for name in ("video", "blazepose", "watching")
    )
