"""How the dancers relate in the selection, or else in the section at the playhead."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from core.compose import score_edits as edits
from core.score.model import Score
from core.score.parts import Relation, RelationKind
from core.score.relations import ORDERS, RELATIONS
from gui.controls import button, choice, column, heading, holder, label, note, row, slider
from gui.formations.following import Following
from gui.studio.choosing import chosen_words
from gui.studio.studio import Studio

_LAGS = {0.25: "¼ count apart", 0.5: "½ count apart", 1.0: "1 count apart"} | {
    float(counts): f"{counts} counts apart" for counts in (2, 3, 4, 6, 8)
}
_RIPPLE = {"order": "from-right", "lag": 0.5}


class RelationControls(Following):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.scope, self.description = note(), note()
        self.description.setFixedHeight(2 * self.description.fontMetrics().lineSpacing())
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.kind = choice(
            "How the dancers relate", {key: kind.title for key, kind in RELATIONS.items()}, self._relate
        )
        self.order = choice("Its order", {None: "In a few groups", **ORDERS}, lambda _: self._retime())
        self.lag = choice("Its speed", _LAGS, lambda _: self._retime())
        self._timing = holder(row(self.order, self.lag))
        self.together = slider("From individual to together, over the whole dance", self._set_together)
        self.fill = button("Fill in again", self.refill_selection, "again")
        self.fill.setToolTip("Choose other moves here, to suit the rest of the group")
        self.clear = button("Clear", lambda: self._edit_moves("Clear moves", edits.clear))
        self.clear.setToolTip("Leave these counts open, your own moves included")
        self.setLayout(
            column(
                heading("How they relate"),
                self.scope,
                self.kind,
                self._timing,
                self.description,
                row(self.fill, self.clear),
                row(label("Individual", "note"), self.together, label("Together", "note")),
                gap=6,
            )
        )

    def moment(self, score: Score) -> object:
        return self.studio.section_in_hand, self._relation_here(score)

    def show_score(self, score: Score) -> None:
        studio, relation, group = self.studio, self._relation_here(score), len(score.present) > 1
        kind = relation.kind
        where = "the selection"
        if studio.counts and not studio.selection:
            where = studio.counts.sections[studio.counts.section_at(studio.section_in_hand[0] + 0.02)].name
        who = chosen_words(score, studio.dancers)
        self.scope.setText(f"In {where}, for {who}:")
        self.fill.setAccessibleDescription(f"For {who}, in {where}")
        self.kind.show_value(kind)
        self._timing.setVisible(kind in ("ripple", "canon"))
        self.order.show_value(relation.order)
        self.lag.show_value(relation.lag or (studio.counts.metre if kind == "canon" and studio.counts else 1))
        self.description.setText(RELATIONS[kind].description if group else "Add a dancer to make a group.")
        if studio.card and not self.together.isSliderDown():
            self.together.show_value(studio.card.take.settings.together)
        self.kind.setEnabled(group)
        self.together.setEnabled(group)

    def refill_selection(self) -> None:
        self._edit_moves("Fill in moves again", edits.fill_again)

    def _relation_here(self, score: Score) -> Relation:
        (start, end), now = self.studio.section_in_hand, self.studio.player.time
        return score.relation_on(score.tick_at(now + 0.01 if start <= now < end else (start + end) / 2))

    def _relate(self, kind: RelationKind, **timing: object) -> None:
        chosen = self.studio.dancers
        self.submit(
            "Change how the dancers relate",
            edits.set_relation,
            span=self.studio.section_in_hand,
            kind=kind,
            soloist=self.studio.dancer,
            who=chosen if chosen[1:] else (),
            **timing or (_RIPPLE if kind == "ripple" else {}),
        )

    def _retime(self) -> None:
        self._relate(self.kind.value, order=self.order.value, lag=self.lag.value)

    def _edit_moves(self, title: str, function: Callable[..., Score]) -> None:
        if score := self.score:
            self.submit(
                title,
                function,
                dancers=self.studio.dancers or score.everybody,
                span=self.studio.section_in_hand,
            )

    def _set_together(self, together: float) -> None:
        if card := self.studio.card:
            self.submit(
                "Change how together they dance",
                edits.set_together,
                settings=card.take.settings.but(together=together),
            )
