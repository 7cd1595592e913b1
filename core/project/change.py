"""One step of undo. It holds only what differs, so takes that arrive in between are left alone."""

from dataclasses import dataclass

from core.project.model import Entry, Project


@dataclass(frozen=True)
class Change:
    fields: dict[str, object]
    entries: dict[str, tuple[int, Entry] | None]
    """By id: the entry and its place in the gallery, or None to remove it."""

    @staticmethod
    def between(old: Project, new: Project) -> "Change":
        before = {entry.id: entry for entry in old.entries}
        entries: dict[str, tuple[int, Entry] | None] = dict.fromkeys(
            before.keys() - {e.id for e in new.entries}
        )
        entries |= {e.id: (place, e) for place, e in enumerate(new.entries) if before.get(e.id) is not e}
        fields = {
            name: getattr(new, name)
            for name in ("title", "counts")
            if getattr(new, name) != getattr(old, name)
        }
        return Change(fields, entries)

    def __bool__(self) -> bool:
        return bool(self.fields or self.entries)

    def applied_to(self, project: Project) -> Project:
        entries = [entry for entry in project.entries if entry.id not in self.entries]
        for place, entry in sorted(filter(None, self.entries.values()), key=lambda placed: placed[0]):
            entries.insert(place, entry)
        return project.but(entries=tuple(entries), **self.fields)
