"""The window: it puts the studio's parts together and decides what is in sight."""

from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QListWidget,
    QMainWindow,
    QSlider,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from core.base.errors import EightcountError
from gui import ask, theme
from gui.commands import Commands
from gui.controls import action_push, claims, column, holder, item_editor, note, row
from gui.filming.filmer import Filmer
from gui.formations.view import FormationView
from gui.menus import menus
from gui.panels.inspector import Inspector
from gui.posing.inventor import Inventor
from gui.preferences import Preferences
from gui.studio.counter import Counter
from gui.studio.cutter import Cutter
from gui.studio.documents import Documents
from gui.studio.editor import Editor
from gui.studio.figures import Figures
from gui.studio.hits import Hits
from gui.studio.proposer import Proposer
from gui.studio.rehearsal import Rehearsal
from gui.studio.studio import Studio
from gui.studio.wording import Wording
from gui.widgets.activity import Activity
from gui.widgets.doubt import DoubtBar
from gui.widgets.gallery import Gallery
from gui.widgets.selection_bar import SelectionBar
from gui.widgets.song_map import SongMap
from gui.widgets.stage import Stage
from gui.widgets.timeline import Timeline
from gui.widgets.transport import Transport
from gui.widgets.welcome import Welcome
from gui.widgets.words_lane import WordsLane
from gui.writing.bar import WritingBar
from gui.writing.menu import ON_A_MOVE
from gui.writing.suggestions import Suggestions

_CONTROL_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences()
        self.is_presenting = False
        """The stage has the screen. The system's own full screen, as on a Mac, keeps the editor in sight."""
        self._state_before = self.windowState()
        self.studio = studio = Studio(self)
        studio.player.delay = self.preferences.delay
        self.figures, self.proposer = Figures(studio), Proposer(studio)
        self.editor, self.counter, self.rehearsal = (
            Editor(studio, self.proposer),
            Counter(studio),
            Rehearsal(studio),
        )
        self.hits, self.cutter = Hits(studio), Cutter(studio)
        self.inventor = Inventor(self, studio, self.proposer)
        self.documents = Documents(self, studio, self.proposer, self.preferences)
        self.filmer = Filmer(self, studio, self.proposer, self.documents, self.inventor)
        self.wording = Wording(self, studio, self.documents)
        self.commands = Commands(self, menus(self))
        self._browsing = self._may_close = False

        self.welcome = Welcome(self.commands, self.documents.open, self._show_studio)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self._studio_page())
        self.setCentralWidget(self.pages)
        self.selection_bar = SelectionBar(studio, self.editor.writer, self.commands)
        self.activity = Activity(studio.asked, studio.listener, studio.ideas, studio.figures)
        self.export_activity = Activity(studio.exports)
        self._keep_best = action_push(self.commands["keep"], "Stop and keep")
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(40)
        self.statusBar().addWidget(self.selection_bar, 1)
        for widget in (self._keep_best, self.activity, self.export_activity):
            self.statusBar().addPermanentWidget(widget)
        self._connect()
        theme.apply(dark=self.preferences.dark)  # Last, so that each widget is styled only once.
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1500, 920)))
        self.restoreGeometry(self.preferences.geometry)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowFullScreen)
        self.show_welcome()

    def _studio_page(self) -> QWidget:
        studio, commands = self.studio, self.commands
        self.gallery, self.stage = Gallery(studio), Stage(studio, self.figures)
        self.song_map, self.timeline = (
            SongMap(studio, self.cutter),
            Timeline(studio, self.editor, self.hits, self.figures),
        )
        self.inspector = Inspector(
            studio, self.figures, self.proposer, self.editor, self.counter, self.cutter, commands
        )
        self.formation = FormationView(studio, self.figures, self.editor)
        self.words_lane = WordsLane(studio, self.wording, self.timeline, commands)
        self.transport = Transport(studio, self.rehearsal, commands)
        self.writing_bar = WritingBar(studio, self.editor.writer, commands)
        self.suggestions = Suggestions(self.editor.suggester, self.editor.writer)
        text = note("Some takes were made on earlier counts.", "")
        banner = row(text, action_push(commands["fit"], "Fit them to the counts", primary=True), margin=6)
        banner.setStretch(0, 1)
        self.banner = holder(banner, "panel")
        ideas = row(
            action_push(commands["surprise"], "Surprise me", "dice"),
            action_push(commands["seven"], "7 methods", "grid"),
        )
        left = holder(column(self.gallery, ideas, margin=8), "panel")
        left.setFixedWidth(252)
        right = holder(column(self.inspector), "panel")
        stages = row(self.stage, self.formation, gap=1)
        stages.setStretch(0, 1)
        stages.setStretch(1, 1)
        self.doubt = DoubtBar(studio, self.counter)
        doubt = holder(column(self.doubt))
        middle = column(self.banner, stages, self.suggestions, doubt, gap=0)
        middle.setStretch(1, 1)
        top = row(left, middle, gap=1)
        bottom = holder(
            column(self.transport, self.song_map, self.writing_bar, self.timeline, self.words_lane, gap=0),
            "panel",
        )
        main = column(top, bottom, gap=1)
        main.setStretch(0, 1)
        layout = row(main, right, gap=1)
        layout.setStretch(0, 1)
        self._around_stage = [left, right, doubt, self.writing_bar, self.timeline, self.words_lane]
        return holder(layout, "page")

    def _connect(self) -> None:
        studio, documents = self.studio, self.documents
        changes = (studio.changed, studio.selection_changed, studio.view_changed, studio.player.changed)
        for signal in (
            *changes,
            studio.undo_stack.indexChanged,
            documents.saver.changed,
            self.inspector.currentChanged,
        ):
            signal.connect(self._refresh)
        documents.changed.connect(self._show_studio)
        studio.song_changed.connect(self._show_studio)
        documents.folder_listed.connect(self._show_folder)
        studio.failed.connect(self._report)
        self.inventor.library_changed.connect(self.editor.writer.shelf.reload)
        studio.flushing.connect(self._finish_typing)
        self.timeline.scrolled.connect(self.song_map.show_detail)
        self.timeline.move_asked.connect(self.commands["swap"].trigger)
        self.song_map.rename_asked.connect(self.commands["name-section"].trigger)
        self.song_map.join_clicked.connect(self.inspector.show_join)
        self.stage.double_clicked.connect(self.toggle_full_screen)
        # Keys such as Space should reach the window, not whichever field was built first.
        self.stage.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for strip in (self.song_map, self.timeline):
            strip.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._add_context_menu(
            self.gallery.list, "star", "rename", "annotate", "more", "duplicate", "adopt", "delete"
        )
        self._add_context_menu(
            self.song_map,
            "name-section",
            "split",
            "merge",
            "lock",
            "again",
            "copy",
            "borrow",
            "loop",
            "cut-out",
            "cut-repeat",
            "excerpt",
        )
        self._add_context_menu(
            self.timeline,
            *ON_A_MOVE,
            "one",
            "swap",
            "hit",
            "no-hit",
            "mend",
            "lock",
            "again",
            "copy",
            "borrow",
            "loop",
            "deselect",
        )

    def show_welcome(self) -> None:
        self._browsing = True
        self.welcome.list_files("Recent", self.preferences.recent)
        self._refresh()

    def toggle_full_screen(self) -> None:
        self.is_presenting = not self.is_presenting
        if self.is_presenting:
            self._state_before = self.windowState()
            self.setWindowState(self._state_before | Qt.WindowState.WindowFullScreen)
        else:
            self.setWindowState(self._state_before)
        self._refresh()

    def toggle_theme(self) -> None:
        self.preferences.keep("dark", not self.preferences.dark)
        theme.apply(dark=self.preferences.dark)

    def _show_folder(self, songs: list[Path]) -> None:
        self.show_welcome()
        self.welcome.list_files(f"Songs in {songs[0].parent.name}", songs)

    def _show_studio(self) -> None:
        self._browsing = False
        self._refresh()

    def _finish_typing(self) -> None:
        if item_editor():
            self.stage.setFocus()  # Leaving the field commits it.

    def _report(self, error: EightcountError) -> None:
        ask.tell(QApplication.activeModalWidget() or self, str(error))

    def _add_context_menu(self, widget: QWidget, *keys: str) -> None:
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        widget.addActions([self.commands[key] for key in keys])

    def _refresh(self) -> None:
        studio, reading, whole_screen = self.studio, self.documents.reading, self.is_presenting
        self.commands.refresh()
        welcoming = self._browsing or bool(reading) or not studio.song
        if self.pages.currentIndex() != (not welcoming):
            self.pages.setCurrentIndex(not welcoming)
            (self.welcome.demo if welcoming else self.stage).setFocus()
        self.welcome.show_state(reading.title if reading else None, can_go_back=bool(studio.song))
        for widget in (*self._around_stage, self.menuBar(), self.statusBar()):
            widget.setVisible(not whole_screen)
        self.inspector.setEnabled(bool(studio.project))
        self.selection_bar.setVisible(not welcoming)
        self.banner.setVisible(self.commands["fit"].isEnabled() and not whole_screen)
        self._keep_best.setVisible(self.proposer.can_keep_draft)
        has_cast = bool(studio.score)
        self.formation.setVisible(
            has_cast and self.inspector.panel is self.inspector.cast and not whole_screen
        )
        title = studio.project.title if studio.project else studio.song.title if studio.song else None
        # Qt reads "[*]" in a title as the place for its mark of unsaved work.
        self.setWindowTitle(f"{title.replace('[*]', '[*][*]')}[*] – Eightcount" if title else "Eightcount[*]")
        self.setWindowModified(self.documents.saver.is_dirty)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange and hasattr(self, "_keep_best"):
            self.is_presenting &= self.isFullScreen()
            self._refresh()
        return claims(event, self._is_for_the_focus) or super().event(event)

    def _is_for_the_focus(self, event: QKeyEvent) -> bool:
        # A control reached with Tab keeps the keys that work it.
        if isinstance(self.focusWidget(), QAbstractButton | QComboBox | QSlider | QTabBar):
            return event.key() in _CONTROL_KEYS
        # In a list of moves or dancers, letters search, and F2 must not reach the take.
        is_plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        is_typed = event.text().isalnum() or event.key() == Qt.Key.Key_F2
        return isinstance(self.focusWidget(), QListWidget) and is_plain and is_typed

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.is_presenting:
            self.toggle_full_screen()
        elif self.focusWidget() in (self.stage, self.song_map, self.timeline):
            self.studio.select(None)
        else:
            self.stage.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths[1:]:
            self._show_folder(paths)
        elif paths:
            self.filmer.drop(paths[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._may_close or not self._ask_before_closing():
            self.shut_down()
        else:
            event.ignore()

    def shut_down(self) -> None:
        self.preferences.keep("geometry", self.saveGeometry())
        self.studio.close()
        self.documents.saver.close()

    def _ask_before_closing(self) -> bool:
        """Whether there was anything to ask. The answers close the window again."""

        def close() -> None:
            self._may_close = True
            self.documents.saver.start_over(None)
            self.close()

        self.studio.flushing.emit()
        if self.studio.exports.jobs:
            answers = {"Stop it and quit": lambda: self.documents.leave(close), "Keep exporting": None}
            ask.question(self, "An export has not finished.", answers)
        elif self.documents.saver.is_dirty or self.studio.is_editing:
            self.documents.leave(close)
        else:
            return False
        return True
