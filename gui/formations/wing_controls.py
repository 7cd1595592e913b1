"""Which dancers are chosen, the name of their group, and their entrances and exits."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from core.compose import score_edits
from core.score import entry_edits, wing_edits
from core.score.floor.wings import NEAREST, STAGE_LEFT, STAGE_RIGHT
from core.score.model import Score
from core.score.parts import MAX_NAME
from gui.controls import button, choice, column, heading, row
from gui.formations.following import Following
from gui.studio.choosing import chosen_group, members, whose_options
from gui.studio.studio import Studio

_SIDES = {
    NEAREST: "By the nearest wing",
    STAGE_RIGHT: "By the stage right wing",
    STAGE_LEFT: "By the stage left wing",
}


class WingControls(Following):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.whose = choice("The chosen dancers", {}, self._choose)
        self.whose.setToolTip("Or draw a box round dancers in the top view, or Shift-click them")
        self.group = QLineEdit(maxLength=MAX_NAME, placeholderText="Name this group")
        self.group.setAccessibleName("The name of their group")
        self.group.setToolTip("A group has lanes of its own on the timeline. Delete its name to forget it.")
        self.group.editingFinished.connect(self._name_group)
        self._named: tuple[str | None, tuple[int, ...]] = None, ()
        self.side = choice("Which wing", _SIDES)
        verbs = {
            "Enter here": (
                self.enter,
                "They come on from the playhead, and wait in a wing until then (Shift+O)",
            ),
            "Exit here": (self.leave, "They go off from the playhead (O)"),
            "Alone on stage": (self.feature, "The rest are off for the selected counts, or this section (U)"),
            "Off stage": (self.keep_off, "They are off for the selected counts, or this section (Shift+U)"),
        }
        self.verbs = [button(text, run) for text, (run, _) in verbs.items()]
        for made, (_, words) in zip(self.verbs, verbs.values(), strict=True):
            made.setToolTip(words)
        top = row(self.whose, self.group)
        top.setStretch(0, 1)
        top.setStretch(1, 1)
        self.setLayout(
            column(heading("Dancers"), top, row(*self.verbs[:2]), row(*self.verbs[2:]), self.side, gap=6)
        )

    def moment(self, score: Score) -> object:
        return None

    def show_score(self, score: Score) -> None:
        options, shown = whose_options(score, self.studio.dancers)
        self.whose.offer(options)
        self.whose.show_value(shown)
        if not self.group.isModified():
            group = chosen_group(score, self.studio.dancers)
            self._named = (group.name, group.dancers) if group else (None, self.studio.dancers)
            self.group.setText(self._named[0] or "")
        self.group.setEnabled(bool(self.studio.dancers))
        self.verbs[2].setEnabled(0 < len(self.studio.dancers) < len(score.names))

    def enter(self) -> None:
        self._at_the_playhead("Bring dancers on", wing_edits.enter)

    def leave(self) -> None:
        self._at_the_playhead("Send dancers off", wing_edits.leave)

    def feature(self) -> None:
        if self.score:
            self.submit(
                "Clear the stage for dancers",
                score_edits.feature,
                self.studio.section_in_hand,
                self.studio.dancers,
                self.side.value,
            )

    def keep_off(self) -> None:
        if score := self.score:
            self.submit(
                "Keep dancers off",
                wing_edits.keep_off,
                score.range_of(self.studio.section_in_hand),
                self.who,
                self.side.value,
            )

    def _at_the_playhead(self, title: str, edit: Callable[..., Score]) -> None:
        if score := self.score:
            self.submit(title, edit, round(score.tick_at(self.studio.player.time)), self.who, self.side.value)

    def _choose(self, whose: int | str | tuple[int, ...] | None) -> None:
        if score := self.score:
            self.studio.choose_dancers(members(score, whose))

    def _name_group(self) -> None:
        name, typed, (old, dancers) = (
            " ".join(self.group.text().split()),
            self.group.isModified(),
            self._named,
        )
        self.group.setModified(False)
        if typed and (name or old):
            self.submit("Change a group", entry_edits.set_group, name, dancers if name else (), old)
        if typed and self.group.hasFocus():
            self.group.clearFocus()  # Letters are shortcuts again.
