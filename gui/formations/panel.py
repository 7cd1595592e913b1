"""The inspector's Cast tab, and its commands for the window's menus."""

from functools import partial

from gui.controls import column
from gui.formations.cast_controls import CastControls
from gui.formations.following import CastOnly
from gui.formations.formation_controls import FormationControls
from gui.formations.relation_controls import RelationControls
from gui.studio.studio import Studio


class CastPanel(CastOnly):
    def __init__(self, studio: Studio) -> None:
        formations, cast, relations = (
            FormationControls(studio),
            CastControls(studio),
            RelationControls(studio),
        )
        super().__init__(studio, column(formations, relations, cast, None))
        self.formations, self.cast, self.relations = formations, cast, relations
        self.add_dancer, self.toggle_absent = cast.add_dancer, cast.toggle_absent
        self.add_formation, self.remove_formation = formations.add_formation, formations.remove_formation
        self.next_formation, self.previous_formation = (
            partial(formations.step, 1),
            partial(formations.step, -1),
        )
        self.toggle_lock, self.refill_selection = formations.toggle_lock, relations.refill_selection
