"""One step of undo. It holds only what differs, so takes that arrive in between are left alone."""

from dataclasses import dataclass

from core.project.model import Card, Project

_APART = ("cards", "song", "current", "votes")
"""Fields that are not put back whole: cards go one by one, and undo leaves the rest alone."""


@dataclass(frozen=True)
class Change:
    fields: dict[str, object]
    cards: dict[str, tuple[int, Card] | None]
    """By id: the card and its place in the gallery, or None to remove it."""
    is_cut: bool
    """It takes every card to other music. One that was proposed in between would not fit, and goes."""

    @staticmethod
    def between(old: Project, new: Project) -> "Change":
        before = {card.id: card for card in old.cards}
        cards: dict[str, tuple[int, Card] | None] = dict.fromkeys(before.keys() - {e.id for e in new.cards})
        cards |= {e.id: (place, e) for place, e in enumerate(new.cards) if before.get(e.id) is not e}
        fields = {
            name: getattr(new, name)
            for name in Project.model_fields
            if name not in _APART and getattr(new, name) != getattr(old, name)
        }
        return Change(fields, cards, "music" in fields and all(card.id in cards for card in new.cards))

    def __bool__(self) -> bool:
        return bool(self.fields or self.cards)

    def applied_to(self, project: Project) -> Project:
        cards = [] if self.is_cut else [card for card in project.cards if card.id not in self.cards]
        for place, card in sorted(filter(None, self.cards.values()), key=lambda placed: placed[0]):
            cards.insert(place, card)
        return project.but(cards=tuple(cards), **self.fields)
