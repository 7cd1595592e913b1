"""The window's short dialogs."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from core.compose.describe import span_in_words
from core.counts.model import MAX_NAME
from core.counts.section_edits import rename_section as renamed
from core.counts.section_edits import unused_label
from gui import ask
from gui.commands import Commands
from gui.controls import Number, button, choice, column, form, named, note, row
from gui.playback.player import Player
from gui.preferences import Preferences
from gui.studio.editor import Editor
from gui.studio.studio import Studio


def rename_section(parent: QWidget, studio: Studio, index: int) -> None:
    counts = studio.counts
    assert counts
    section = counts.sections[index]
    name = named(QLineEdit(section.name, maxLength=MAX_NAME), "Name of the section")
    name.selectAll()
    alike = {
        other.label: f"The same as {other.name}" for other in counts.sections[::-1] if other is not section
    }
    music = choice(
        "Which music it is", {None: "As its name says", **alike, unused_label(counts): "Heard only here"}
    )

    def rename() -> None:
        studio.correct_counts("Rename a section", renamed, index, name.text(), label=music.value)

    ask.with_form(parent, "Section", form(("Name", name), ("Music", music)), "Rename", rename)


def borrow(parent: QWidget, studio: Studio, editor: Editor) -> None:
    project, card = studio.project, studio.card
    assert project and card
    # Those on stage beside it are the likeliest sources.
    others = {other.id: other for other in (*studio.shown, *project.cards) if other is not card}
    others = {key: other for key, other in others.items() if other.take.dance.kind == card.take.dance.kind}
    if not others:
        studio.told.emit("There is no other take of this kind to take it from.")
        return
    source = choice("The take to take it from", {key: other.name for key, other in others.items()})
    text = note(f"In {card.name}, dance {span_in_words(project.counts, studio.eight_in_hand)} as in:")
    ask.with_form(
        parent, "Take from", column(text, source), "Take it", lambda: editor.take_from(others[source.value])
    )


def set_delay(parent: QWidget, player: Player, preferences: Preferences) -> None:
    delay = Number("Delay", 0, 1000, 1000 * player.delay, unit=" ms")
    delay.setSingleStep(10)
    if not player.playing:
        player.play()
    delay.valueChanged.connect(lambda value: setattr(player, "delay", value / 1000))
    text = note(
        "Wireless speakers play late, often by 150 to 250 ms. While the song plays, raise this until the "
        "dance lands on the beat. Exported videos are not affected."
    )
    fields = column(text, form(("Delay", delay)))
    dialog = ask.with_form(
        parent, "Speaker delay", fields, "Keep", lambda: preferences.keep("delay", player.delay)
    )
    dialog.rejected.connect(lambda: setattr(player, "delay", preferences.delay))


def show_shortcuts(parent: QWidget, commands: Commands) -> None:
    tree = named(QTreeWidget(columnCount=2), "Shortcuts")
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    for title, menu in commands.menus.items():
        branch = QTreeWidgetItem(tree, [title.upper()])
        for action in menu.actions():
            if not action.isSeparator():
                QTreeWidgetItem(
                    branch,
                    [action.text(), action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)],
                )
    tree.expandAll()
    tree.resizeColumnToContents(0)
    dialog = ask.Dialog(parent, "Keyboard shortcuts")
    dialog.setLayout(column(tree, row(None, button("Close", dialog.accept)), margin=12))
    dialog.resize(520, 600)
    dialog.open()


def show_about(parent: QWidget) -> None:
    ask.tell(
        parent,
        "Eightcount\n\nDances whose structure follows the music’s, after “Feel The "
        "Music” (Tendulkar, Das, Kembhavi and Parikh, 2020) and “FreeDance”.\n\nIts moves are model-written. "
        "It works offline, and nothing leaves this computer.",
    )
