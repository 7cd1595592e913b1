"""The inspector's Cast tab."""

from gui.controls import column
from gui.formations.appearance_controls import AppearanceControls
from gui.formations.cast_controls import CastControls
from gui.formations.following import CastOnly
from gui.formations.formation_controls import FormationControls
from gui.formations.relation_controls import RelationControls
from gui.formations.travel_controls import TravelControls
from gui.formations.wing_controls import WingControls
from gui.studio.studio import Studio


class CastPanel(CastOnly):
    def __init__(self, studio: Studio) -> None:
        formations, cast, relations = (
            FormationControls(studio),
            CastControls(studio),
            RelationControls(studio),
        )
        wings, travel = WingControls(studio), TravelControls(studio)
        appearance = AppearanceControls(studio)
        super().__init__(studio, column(wings, formations, travel, relations, cast, appearance, None, gap=4))
        self.wings, self.formations, self.travel = wings, formations, travel
        self.relations, self.cast, self.appearance = relations, cast, appearance
