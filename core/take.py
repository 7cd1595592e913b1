"""One dance, whole and immutable, with what made it."""

from pydantic import Field

from core.body.dance import BodyDance
from core.counts.model import Tracker
from core.model import Model
from core.paper.dance import LineDance
from core.settings import Settings


class Take(Model):
    settings: Settings
    tracker: Tracker
    """The beat tracker behind the counts that it was made on."""
    dance: LineDance | BodyDance = Field(discriminator="kind")
    alignment: float
    """The paper's objective."""
