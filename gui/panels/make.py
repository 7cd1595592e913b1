"""The settings of the next take."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from core.base.errors import EightcountError
from core.base.limits import MAX_DANCERS, MAX_STATES, MAX_STEPS
from core.base.places import local_path
from core.capture.files import FASTEST, SLOWEST
from core.compose.describe import method_in_words
from core.compose.methods import METHODS
from core.motion.moves.move import STYLES
from gui import ask
from gui.commands import Commands
from gui.controls import (
    Number,
    action_push,
    button,
    check,
    choice,
    column,
    form,
    holder,
    icon_button,
    menu_text,
    note,
    row,
    slider,
)
from gui.formations.lengths import Side
from gui.panels.visual_choice import VisualChoice
from gui.studio.proposer import Proposer
from gui.studio.studio import Studio

DIFFICULTIES = {1: "Beginner", 2: "Intermediate", 3: "Advanced"}
_EVEN = 0
_UNKNOWN_TEMPO = SLOWEST - 1
"""One step below the slowest that can be given."""
_PACES = {1: "On every count", 2: "Two a count", 4: "Four a count", _EVEN: "Evenly, as in the paper"}
_HOLDS = {None: "Automatic", 2.0: "2 counts", 4.0: "4 counts", 8.0: "8 counts", 0.0: "No limit"}
_SEARCHES = {"best": "Best", "greedy": "Greedy, as in the paper"}

_OWN_MOVES = "Moves (*.bvh *.toml *.mp4 *.mov *.m4v *.avi *.mkv *.webm)"


class MakePanel(QWidget):
    def __init__(self, studio: Studio, proposer: Proposer, commands: Commands) -> None:
        super().__init__()
        self._studio, self._proposer = studio, proposer
        self.fields: dict[str, Any] = {}
        """The controls that each show one setting, by its name."""
        methods = self._choice("method", "Method", {key: method_in_words(key) for key in METHODS})
        self.about = note()
        self.visual = VisualChoice(studio, self._set_visual, automatic=True)
        self.fixed_seed = check("Keep", partial(setattr, proposer, "fixed_seed"))
        self.fixed_seed.setToolTip("Use this seed instead of a new one each time")
        self.fixed_seed.setAccessibleName("Keep this seed")
        self._body, self._line = self._body_fields(), self._line_fields()
        seed = row(self._number("seed", "Seed", 0, 999_999_999), self.fixed_seed)
        seed.setStretch(0, 1)
        common = form(
            ("Search", self._choice("search", "Search", _SEARCHES)), ("Shown as", self.visual), ("Seed", seed)
        )
        make = action_push(commands["make"], "Make a take", "spark", primary=True)
        blank = action_push(commands["blank"], "Start a blank score", "add")
        self.setLayout(column(methods, self.about, make, blank, self._body, self._line, common, None, gap=9))
        proposer.settings_changed.connect(self._refresh)
        studio.view_changed.connect(self._refresh)
        self._refresh()

    def _body_fields(self) -> QWidget:
        adjust = self._proposer.adjust
        self.fields["energy"] = slider("Energy", lambda share: adjust(energy=share))
        self.fields["together"] = slider("Together", lambda share: adjust(together=share))
        self.fields["together"].setToolTip("From each dancer an individual to all in unison")
        self._stage = [Side(f"Stage {side}") for side in ("width", "depth")]
        self.entrances = check("Dancers may enter and leave", lambda may: adjust(entrances=may))
        self._own_stage = check("Set the stage’s size", lambda _: self._set_stage())
        for number in self._stage:
            number.valueChanged.connect(self._set_stage)
        self._own = button("", self._choose_own_moves)
        self._drop_own = icon_button("close", "Use the library alone", lambda: self._use_own_moves(None))
        self._tempo = Number("Tempo of the captures", _UNKNOWN_TEMPO, FASTEST, _UNKNOWN_TEMPO, decimals=1)
        self._tempo.setSpecialValueText("Find the tempo they were danced at")
        self._tempo.setPrefix("Danced at ")
        self._tempo.setSuffix(" a minute")
        self._tempo.valueChanged.connect(
            lambda tempo: adjust(moves_tempo=tempo if tempo >= SLOWEST else None)
        )
        self._mix = check("Mix them with the library", lambda mixed: adjust(with_library=mixed))
        fields = form(
            ("Style", self._choice("style", "Style", {None: "To suit the music", **STYLES})),
            ("Level", self._choice("difficulty", "Difficulty", DIFFICULTIES)),
            ("Energy", self.fields["energy"]),
            ("Dancers", self._number("dancers", "Dancers", 1, MAX_DANCERS)),
            ("Together", self.fields["together"]),
            ("Repeats", self._number("max_repeats", "Most repeats of a move in a row", 1, 16, " in a row")),
        )
        own = row(self._own, self._drop_own)
        return holder(
            column(fields, self.entrances, self._own_stage, row(*self._stage), own, self._tempo, self._mix)
        )

    def _line_fields(self) -> QWidget:
        self.pace = choice("Steps", _PACES, self._set_pace)
        steps = self._number("steps", "Number of steps", 1, MAX_STEPS, " steps")
        states = self._number("states", "States", 2, MAX_STATES)
        holds = self._choice("max_hold", "Longest hold", _HOLDS)
        return holder(form(("Steps", self.pace), ("", steps), ("States", states), ("Holds", holds)))

    def _choice(self, setting: str, name: str, options: dict[Any, str]) -> QWidget:
        self.fields[setting] = choice(name, options, lambda value: self._proposer.adjust(**{setting: value}))
        return self.fields[setting]

    def _number(self, setting: str, name: str, low: int, high: int, unit: str = "") -> QWidget:
        self.fields[setting] = number = Number(name, low, high, low, unit=unit)
        number.valueChanged.connect(lambda value: self._proposer.adjust(**{setting: round(value)}))
        return number

    def _set_pace(self, pace: int) -> None:
        if pace == _EVEN:
            self._proposer.adjust(steps=max(min(round(4 * self._studio.player.duration), MAX_STEPS), 100))
        else:
            self._proposer.adjust(steps=None, per_count=pace)

    def _set_visual(self, visual: str | None) -> None:
        self._proposer.visual = visual
        self._refresh()

    def _set_stage(self) -> None:
        size = tuple(number.metres for number in self._stage)
        self._proposer.adjust(stage=size if self._own_stage.isChecked() else None)

    def _use_own_moves(self, path: str | None) -> None:
        self._proposer.adjust(own_moves=path, moves_tempo=None)

    def _choose_own_moves(self) -> None:
        def use(path: Path | None) -> None:
            try:
                if path:
                    self._use_own_moves(local_path(path))
            except EightcountError as error:
                self._studio.failed.emit(error)

        answers = {
            "A file…": lambda: use(ask.file_to_open(self, "Choose your moves", _OWN_MOVES)),
            "A folder…": lambda: use(ask.folder_to_open(self, "Choose a folder of moves")),
        }
        ask.question(
            self,
            "Dance with your own videos, motion capture (BVH) or written moves (TOML).",
            {**answers, "Cancel": None},
        )

    def _refresh(self) -> None:
        settings = self._proposer.settings
        method = METHODS[settings.method]
        for name, field in self.fields.items():
            if (value := getattr(settings, name)) is not None or not isinstance(field, Number):
                field.show_value(value)
        self.about.setText(method.description)
        self.visual.show_visual(self._proposer.visual)
        self._body.setVisible(method.kind == "score")
        self._line.setVisible(method.kind == "line")
        self.pace.show_value(_EVEN if settings.steps else settings.per_count)
        self.fields["steps"].setEnabled(bool(settings.steps))
        for name in ("search", "difficulty", "max_repeats", "max_hold"):
            self.fields[name].setEnabled(name in method.takes)
        self.fields["together"].setEnabled(settings.dancers > 1 and "together" in method.takes)
        self.fixed_seed.setChecked(self._proposer.fixed_seed)
        self.entrances.setChecked(settings.entrances)
        self._own_stage.setChecked(bool(settings.stage))
        for number, metres in zip(self._stage, settings.stage or (0, 0), strict=True):
            number.setVisible(bool(metres))
            number.show_metres(metres or number.metres)
        own = settings.own_moves if "own_moves" in method.takes else None
        self._own.setEnabled("own_moves" in method.takes)
        self._own.setText(menu_text(Path(own).name[:28]) if own else "Use my own moves…")
        self._mix.setChecked(settings.with_library)
        self._tempo.show_value(settings.moves_tempo or _UNKNOWN_TEMPO)
        for widget in (self._drop_own, self._tempo, self._mix):
            widget.setVisible(bool(own))
