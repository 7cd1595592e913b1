"""The film dialog's controls: who was filmed, on which counts, and where it goes in the piece."""

from time import perf_counter

import numpy as np
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from core.base.text import clock
from core.capture.film.counting import name_for
from core.compose.from_film import Placing
from core.compose.moves.style import style_of
from core.motion.moves.move import STYLES
from core.motion.posing import keeping
from gui.controls import Number, button, check, choice, column, form, heading, holder, named, row, tip
from gui.filming.session import Session
from gui.studio.studio import Studio

_CAMERAS = {0: "The front", 180: "Behind", 90: "Stage left", -90: "Stage right"}
_CANONS = {0: "Together", 1: "In canon, 1 count apart"} | {
    n: f"In canon, {n} counts apart" for n in (2, 4, 8)
}
_TAPS_APART = 2.0
"""Seconds after which a tap starts a new run."""


class ChoicesPanel(QWidget):
    def __init__(self, session: Session, studio: Studio) -> None:
        super().__init__()
        self._session, self._taps = session, list[float]()
        score, counts = studio.score, session.counts
        self.person = choice("Person to follow", {}, session.follow)
        self.camera = choice("Filmed from", _CAMERAS, lambda turn: session.choose(turn=turn))
        self.mirror = check("In a mirror, or a selfie", lambda on: session.choose(mirrored=on))
        self.mirror.setToolTip(tip("Tick this if the dancer uses the other hand from the one that you did."))
        self.source = choice("Where the counts come from", {}, self._choose_source)
        self.tempo = Number("Counts a minute in the video", 4, 280, 110, decimals=1)
        self.tempo.valueChanged.connect(lambda tempo: session.mark(tempo=tempo))
        self.tap = button("Tap", self._tap)
        self.one = button("Count 1 is here", lambda: session.mark(one=session.time))
        for each, key in ((self.tap, "T"), (self.one, "1")):
            each.setShortcut(QKeySequence(key))
            each.setToolTip(f"Key: {key}")
        self.name = named(QLineEdit(name_for(session.path.stem), maxLength=keeping.MAX_NAME - 10), "Name")
        self.dance_style = choice("Style, in your library", STYLES)
        self.dance_style.show_value((score and style_of(score)) or "jazz")
        eights = [eight.start for eight in counts.eights if eight.number] if counts else []
        self.at = choice("Where it is danced", {start: self._place_name(start) for start in eights})
        if counts:
            self.at.show_value(counts.eight_at((studio.selection or [studio.player.time])[0] + 0.01).start)
        self.repeats = check("And wherever that music comes again")
        casts: dict[tuple[int, ...], str] = {(): "Everybody"}
        if score and score.cast[1:]:
            casts |= {group.dancers: group.name for group in score.groups if group.dancers}
            casts |= {(dancer,): name for dancer, name in score.names.items()}
        self.who, self.canon = choice("Danced by", casts), choice("Together or in canon", _CANONS)
        self.who.show_value(() if studio.dancer is None else (studio.dancer,))
        self._dancer = form(("Follow", self.person), ("Filmed from", self.camera), ("", self.mirror))
        tapping = row(self.tempo, self.tap, self.one)
        tapping.setStretch(0, 1)
        self._counts = form(
            ("From", self.source), ("A minute", tapping), ("Dance it at", self.at), ("", self.repeats)
        )
        self._piece = form(
            ("Name", self.name), ("Style", self.dance_style), ("Danced by", row(self.who, self.canon))
        )
        self._piece.setRowVisible(2, len(casts) > 1)
        parts = (
            ("The dancer", self._dancer, 3),
            ("The counts", self._counts, 5),
            ("The phrase", self._piece, 4),
        )
        layout = row(gap=22)
        for title, fields, width in parts:
            layout.addWidget(holder(column(heading(title), fields, None, gap=6)), width)
        self.setLayout(layout)
        session.changed.connect(self._refresh)
        self._refresh()

    @property
    def phrase_name(self) -> str:
        """Raises if it cannot be used."""
        keeping.check_name(name := " ".join(self.name.text().split()))
        return name

    @property
    def placing(self) -> Placing:
        session, source = self._session, self._session.choices.source
        assert session.film and session.counting
        middle = sum(session.choices.trim) / 2
        repeats = [place for place in session.places if place.span[0] <= middle <= place.span[1]]
        places = (
            [session.places[source], *repeats * self.repeats.isChecked()] if isinstance(source, int) else []
        )
        chosen = self.at.value or 0.0, session.choices.trim, self.who.value, self.canon.value
        return Placing(session.film, self.phrase_name, places or session.counting, *chosen)

    def _refresh(self) -> None:
        session, choices = self._session, self._session.choices
        self.person.offer({who: f"Person {who + 1}" for who in range(len(session.people))})
        self.person.show_value(session.who)
        heard = {
            index: f"The song, at {clock(start)} ({self._place_name(start)})"
            + " · best fit" * (index == 0 < len(session.places) - 1)
            for index, place in sorted(enumerate(session.places), key=lambda each: each[1])
            for start in [max(place.start + place.speed * max(choices.trim[0], place.span[0]), 0)]
        }
        self.source.offer({**heard, "moved": "The movement", "marked": "My own count 1 and tempo"})
        self.source.show_value(choices.source)
        if session.counting:
            self.tempo.show_value(session.counting.tempo)
        is_heard = isinstance(choices.source, int)
        _show(self._dancer, self.person, len(session.people) > 1)
        _show(self._counts, self.at, bool(session.counts) and not is_heard)
        _show(self._counts, self.repeats, is_heard and len(session.places) > 1)
        for each in (self.source, self.tempo, self.tap, self.one):
            each.setEnabled(bool(session.film))

    def _place_name(self, time: float) -> str:
        assert self._session.counts
        return self._session.counts.place(time + 0.1).rpartition(", ")[0]

    def _choose_source(self, source: object) -> None:
        if source == "marked":
            self._session.mark()
        else:
            self._session.choose(source=source)

    def _tap(self) -> None:
        now = perf_counter()
        self._taps = [*self._taps[-15:], now] if self._taps and now - self._taps[-1] < _TAPS_APART else [now]
        if self._taps[2:]:
            period = np.polyfit(range(len(self._taps)), self._taps, 1)[0]
            self._session.mark(tempo=min(60 / period, self.tempo.maximum()))


def _show(fields: QFormLayout, field: QWidget, is_shown: bool) -> None:
    fields.setRowVisible(field, is_shown)
