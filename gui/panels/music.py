"""Cutting the music: its length, its joins, its ends, and other songs."""

from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from core.audio.music import FARTHEST_SEAM, FARTHEST_SLIP, LONGEST_FADE, MOST_GAIN
from core.base.errors import EightcountError
from core.base.text import clock, seconds_in
from core.compose.describe import join_in_words, span_in_words
from core.cutting.edits import lead_of
from core.cutting.fitting import OFFERS
from gui.commands import Commands
from gui.controls import (
    Choice,
    Number,
    action_push,
    button,
    check,
    column,
    form,
    heading,
    holder,
    named,
    note,
    row,
)
from gui.panels.offer import OfferRow
from gui.studio.cutter import Cutter
from gui.studio.studio import Studio

_USUAL_LIMIT, _WAIT_AFTER_BEEP = "2:00", 1.5


class MusicPanel(QWidget):
    def __init__(self, studio: Studio, cutter: Cutter, commands: Commands) -> None:
        super().__init__()
        self._studio, self._cutter = studio, cutter

        def push(key: str, text: str, icon: str | None = None) -> QPushButton:
            return action_push(commands[key], text, icon)

        self.summary, self.chosen = note(role="title"), note()
        self.limit = named(QLineEdit(_USUAL_LIMIT, maxLength=9), "Time limit")
        self.limit.returnPressed.connect(self.find_offers)
        self.offers = [OfferRow(cutter) for _ in range(OFFERS)]
        self.joins = _Joins(studio, cutter)
        self.beep = check("Beep", lambda on: cutter.set_lead(on, self.wait.value() or _WAIT_AFTER_BEEP * on))
        self.wait = Number("Silence before the music", 0, 60, 0, decimals=1, unit=" s wait")
        self.wait.valueChanged.connect(lambda wait: cutter.set_lead(self.beep.isChecked(), wait))
        self.fade_in = Number("Fade in", 0, LONGEST_FADE, 0, decimals=1, unit=" s in")
        self.fade_out = Number("Fade out", 0, LONGEST_FADE, 0, decimals=1, unit=" s out")
        self.fade_in.valueChanged.connect(lambda seconds: cutter.set_fades(fade_in=seconds))
        self.fade_out.valueChanged.connect(lambda seconds: cutter.set_fades(fade_out=seconds))
        self.silence = Number("Counts of silence", 1, 64, 4, unit=" counts")
        self.setLayout(
            column(
                self.summary,
                form(("Fit to", row(self.limit, button("Find cuts", self.find_offers, primary=True)))),
                *self.offers,
                heading("Cut"),
                self.chosen,
                row(push("cut-out", "Cut out"), push("cut-repeat", "Repeat"), push("excerpt", "Keep only")),
                row(push("trim-start", "Start here"), push("trim-end", "End here")),
                row(self.silence, push("silence", "Add silence")),
                self.joins,
                heading("Ends"),
                form(("Start", row(self.beep, self.wait)), ("Fade", row(self.fade_in, self.fade_out))),
                row(push("add-song", "Add a song", "add"), push("export-music", "Export", "export")),
                None,
            )
        )
        for signal in (studio.changed, studio.selection_changed, cutter.offered):
            signal.connect(self._refresh)
        studio.player.moved.connect(self._name_span)

    def find_offers(self) -> None:
        try:
            self._cutter.find_offers(seconds_in(self.limit.text()))
        except EightcountError as error:
            self._studio.failed.emit(error)

    def add_silence(self) -> None:
        self._cutter.add_silence(round(self.silence.value()))

    def _name_span(self) -> None:
        if self._studio.project and self.isVisible():
            self.chosen.setText(span_in_words(self._studio.counts, self._studio.section_in_hand))

    def showEvent(self, event: object) -> None:
        self._name_span()

    def _refresh(self) -> None:
        if not (project := self._studio.project):
            return
        music = self._cutter.music
        length, whole = clock(music.duration, 1), clock(sum(link.duration for link in project.songs))
        songs = f" in {len(project.songs)} songs" * bool(project.mixed_with)
        self.summary.setText(f"{length}, cut from {whole}{songs}" if project.music else f"{length}, uncut")
        beep, wait = lead_of(music)
        self.beep.setChecked(beep)
        for field, value in (
            (self.wait, wait),
            (self.fade_in, music.fade_in),
            (self.fade_out, music.fade_out),
        ):
            field.show_value(value)
        for each, offer in zip_longest(self.offers, self._cutter.offers):
            each.show_offer(offer, project.counts)
        self._name_span()
        self.joins.refresh()


class _Joins(QWidget):
    """One join at a time. Every nudge plays it again."""

    def __init__(self, studio: Studio, cutter: Cutter) -> None:
        super().__init__(visible=False)
        self._studio, self._cutter = studio, cutter
        self.which = Choice("Join", {}, self._choose)
        self.seam = Number(
            "Where the sound changes over", -FARTHEST_SEAM, FARTHEST_SEAM, 0, decimals=2, unit=" s"
        )
        self.seam.setToolTip("Change over before or after the bar line, as to keep a word. No count moves.")
        self.crossfade = Number("Crossfade", 0.01, FARTHEST_SEAM, 0.03, decimals=2, unit=" s")
        self.slip = Number("Slip", -1000 * FARTHEST_SLIP, 1000 * FARTHEST_SLIP, 0, unit=" ms")
        self.slip.setToolTip("Bring in what follows a little later or earlier, if the beat stumbles.")
        self.gain = Number("Level of what follows", -MOST_GAIN, MOST_GAIN, 0, decimals=1, unit=" dB")
        for name, step, scale in (
            ("seam", 0.05, 1),
            ("crossfade", 0.05, 1),
            ("slip", 5, 1000),
            ("gain", 0.5, 1),
        ):
            getattr(self, name).setSingleStep(step)
            getattr(self, name).setMinimumWidth(82)
            getattr(self, name).valueChanged.connect(partial(self._nudge, name, scale))
        self.hear = button("Hear it", lambda: cutter.audition(self.which.value), "play")
        self.restore = button("Put back", lambda: cutter.restore(self.which.value), "undo")
        self.nudges = holder(
            row(
                form(("Seam", self.seam), ("Blend", self.crossfade)),
                form(("Slip", self.slip), ("Level", self.gain)),
            )
        )
        self.setLayout(column(heading("Joins"), self.which, self.nudges, row(self.hear, self.restore)))

    def show_join(self, index: int) -> None:
        self.which.show_value(index)
        self._choose(index)

    def refresh(self) -> None:
        music, counts = self._cutter.music, self._studio.counts
        assert counts
        joins = {
            index: join_in_words(counts, music, index)
            for index, edge in enumerate(music.edges)
            if music.played[0] < edge < music.duration or self._cutter.gap_before(index)
        }
        self.which.offer(joins)
        self.setVisible(bool(joins))
        if not joins:
            return
        index = self.which.value
        is_join = 0 < index < len(music.clips)
        self.nudges.setEnabled(is_join)
        self.hear.setEnabled(index < len(music.clips))
        self.restore.setEnabled(bool(self._cutter.gap_before(index)))
        if is_join:
            clip = music.clips[index]
            self.seam.show_value(clip.join.seam)
            self.crossfade.show_value(clip.join.crossfade)
            self.slip.show_value(1000 * clip.slip)
            self.gain.show_value(clip.gain)

    def _choose(self, index: int) -> None:
        self.refresh()
        self._cutter.audition(index)

    def _nudge(self, name: str, scale: float, value: float) -> None:
        self._cutter.nudge(self.which.value, **{name: value / scale})
