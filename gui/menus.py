"""Every action of the window, with its title and its shortcut."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from core.compose.methods import METHODS
from gui.commands import Command as Do
from gui.commands import Menus, Test
from gui.dialogs import small
from gui.dialogs.blind_test import BlindTest
from gui.dialogs.export import ExportDialog, send_project
from gui.dialogs.metrics import MetricsTable
from gui.dialogs.study_results import StudyResults
from gui.formations.panel import CastPanel
from gui.panels.inspector import TABS
from gui.studio.studio import Studio
from gui.widgets.transport import VIEWS
from gui.writing.menu import write_menu

if TYPE_CHECKING:
    from gui.window import Window

Menu = list[Do | None]


class _Needs:
    """What must be open for an action to make sense."""

    def __init__(self, window: "Window") -> None:
        self._window, self._studio = window, window.studio

    def song(self) -> object:
        return self._studio.song and not self._window.documents.reading

    def project(self) -> object:
        return self.song() and self._studio.project

    def take(self) -> object:
        return self.song() and self._studio.card

    def score(self) -> object:
        return self.take() and self._studio.score

    def keys(self) -> object:
        window = self._window
        return window.focusWidget() in (window.stage, window.song_map, window.timeline)

    def line(self) -> object:
        return self.take() and not self.score()


def menus(window: "Window") -> Menus:
    needs = _Needs(window)
    return {
        "&File": _file(window, needs),
        "&Edit": _edit(window, needs),
        "&Write": write_menu(window, window.studio, window.editor, needs.project, needs.score, needs.keys),
        "&Invent": [
            window.filmer.command,
            None,
            *window.inventor.menu(needs.score, lambda: window.inspector.moves.chosen),
        ],
        "&Takes": _takes(window, needs),
        "M&usic": _music(window, needs.project),
        "&Counts": _counts(window, needs.project),
        "W&ords": _words(window, needs.score),
        "C&ast": _cast(window, needs.score),
        "&Play": _play(window, needs),
        "&View": _view(window, needs),
        "&Help": [
            Do(
                "shortcuts", "Keyboard shortcuts", "F1", lambda: small.show_shortcuts(window, window.commands)
            ),
            Do("about", "About Eightcount", "Shift+F1", partial(small.show_about, window)),
        ],
    }


# fmt: off
def _file(window: "Window", needs: _Needs) -> Menu:
    files, studio = window.documents, window.studio

    def export(suffix: str) -> None:
        ExportDialog(window, studio, files, window.preferences, suffix).open()

    return [
        Do("open", "Open a song or project…", "Ctrl+O", files.choose_file),
        Do("folder", "Open a folder of songs…", "Ctrl+Shift+O", files.choose_folder),
        Do("recent", "Recent songs and projects", "Ctrl+Shift+H", window.show_welcome),
        Do("demo", "Play the demo song", "Ctrl+Shift+D", files.open_demo),
        Do("sheet", "Dance a count sheet…", "Ctrl+Shift+I", files.choose_sheet, needs.project),
        None,
        Do("save", "Save", "Ctrl+S", files.save, needs.project),
        Do("save-as", "Save as…", "Ctrl+Shift+S", files.save_as, needs.project),
        None,
        Do("export", "Export a video…", "Ctrl+E", partial(export, ".mp4"), needs.take, icon="export"),
        Do("handouts", "Export hand-outs…", "Ctrl+P", partial(export, ".pdf"), needs.take),
        Do("packs", "Make the dancers’ packs…", "Alt+Shift+P", partial(export, ".zip"), needs.score),
        Do("send", "Send the project…", "Alt+Shift+S", partial(send_project, window, studio, files),
           needs.project),
        Do("export-music", "Export the music…", "Ctrl+Shift+P", partial(export, ".mp3"), needs.take),
        Do("export-data", "Export a spreadsheet or motion…", "Ctrl+Shift+E", partial(export, ".csv"),
           needs.take),
        None,
        Do("close", "Close the project", "Ctrl+W", files.close_project, needs.song),
        Do("quit", "Quit", "Ctrl+Q", window.close),
    ]


def _edit(window: "Window", needs: _Needs) -> Menu:
    editor, studio, undo = window.editor, window.studio, window.studio.undo_stack
    return [
        Do("undo", "Undo", "Ctrl+Z", undo.undo, lambda: needs.song() and undo.canUndo(), icon="undo"),
        Do("redo", "Redo", "Ctrl+Shift+Z or Ctrl+Y", undo.redo, lambda: needs.song() and undo.canRedo(),
           icon="redo"),
        None,
        Do("select-eight", "Select this eight", "E", editor.select_eight, needs.project),
        Do("extend", "Select one more eight", "Shift+E", partial(editor.select_eight, extend=True),
           needs.project),
        Do("select-section", "Select this section", "A", editor.select_section, needs.project),
        Do("deselect", "Select nothing", "Shift+A", partial(studio.select, None), lambda: studio.selection),
        None,
        Do("lock", "Lock", "K", editor.toggle_lock, needs.take, lambda: editor.is_locked, "lock"),
        Do("again", "Dance it another way", "R", editor.redo, needs.take, icon="again"),
        Do("again-all", "Redo all that is not locked", "Shift+R", editor.redo_unlocked, needs.take),
        Do("copy", "Copy to where the music returns", "Ctrl+D", editor.copy_to_returns, needs.take,
           icon="copy"),
        Do("borrow", "Take it from another take…", "Ctrl+T", partial(small.borrow, window, studio, editor),
           lambda: needs.take() and studio.project and studio.project.cards[1:], icon="borrow"),
        None,
        Do("swap", "Swap this move…", "W", lambda: window.inspector.swap_move(), needs.score),
        Do("mend", "Mend the problem nearest the playhead", "Ctrl+M", lambda: window.timeline.mend_nearest(),
           needs.score),
        Do("step-up", "Raise this step", "Alt+Up", partial(editor.nudge_step, 1), needs.line),
        Do("step-down", "Lower this step", "Alt+Down", partial(editor.nudge_step, -1), needs.line),
        None,
        Do("cancel", "Cancel the work under way", "Ctrl+.", lambda: window.activity.cancel()),
        Do("keep", "Stop the search and keep its best", "Ctrl+Shift+Return", window.proposer.stop_and_keep,
           lambda: window.proposer.can_keep_draft),
    ]


def _takes(window: "Window", needs: _Needs) -> Menu:
    proposer, studio, editor = window.proposer, window.studio, window.editor
    ablations = [key for key, method in METHODS.items() if method.kind == "score" and not method.is_learned]
    learned = ["moves", *(key for key, method in METHODS.items() if method.is_learned)]

    def star() -> None:
        studio.change_card("Star", starred=not (studio.card and studio.card.starred))

    return [
        Do("make", "Make a take", "Ctrl+Return", proposer.make, needs.project),
        Do("surprise", "Surprise me", "Ctrl+N", proposer.surprise, needs.project),
        Do("more", "More like this", "Ctrl+Shift+M", proposer.more_like_this, needs.take),
        Do("adopt", "Use this take’s settings", "Ctrl+U", lambda: window.inspector.adopt_settings(),
           needs.take),
        None,
        Do("next-take", "Next take", "N", lambda: window.gallery.step(1), needs.take),
        Do("last-take", "Previous take", "P", lambda: window.gallery.step(-1), needs.take),
        Do("star", "Star", "S", star, needs.take, lambda: studio.card and studio.card.starred, "star"),
        Do("rename", "Rename", "F2", lambda: window.gallery.rename(), needs.take),
        Do("annotate", "Write a note", "Shift+F2", lambda: window.inspector.annotate(), needs.take),
        Do("duplicate", "Duplicate", "Ctrl+Shift+N", editor.duplicate_take, needs.take),
        Do("delete", "Delete", "Del or Ctrl+Backspace", editor.delete_take, needs.take, icon="trash",
           keys_need=lambda: window.gallery.list.hasFocus()),
        Do("filter", "Filter", "Ctrl+F", lambda: window.gallery.search.setFocus(), needs.take),
        Do("sort", "Sort another way", "Ctrl+Shift+F", lambda: window.gallery.next_order(), needs.take),
        None,
        Do("seven", "Compare the paper’s seven methods", "Ctrl+7", proposer.compare_methods, needs.project),
        Do("ablations", "Compare named moves with simpler searches", "Ctrl+8",
           partial(proposer.compare_methods, ablations), needs.project),
        Do("learned", "Compare freestyle with its ablations", "Ctrl+Shift+C",
           partial(proposer.compare_methods, learned), needs.project),
        Do("starred", "Compare the starred takes", "Ctrl+9", studio.compare_starred, needs.take),
        Do("alone", "Show this take alone", "Ctrl+0", lambda: window.gallery.step(0),
           lambda: studio.shown[1:]),
        Do("metrics", "All metrics of the takes on stage…", "Ctrl+I",
           lambda: MetricsTable(window, studio, window.figures).open(), needs.take),
        None,
        Do("blind", "Blind test…", "Ctrl+B", lambda: BlindTest(window, studio, window.documents).open(),
           needs.take),
        Do("results", "Blind test results…", "Ctrl+Shift+B",
           lambda: StudyResults(window, studio, window.documents).open(), needs.project),
    ]


def _music(window: "Window", project: Test) -> Menu:
    cutter, studio = window.cutter, window.studio

    def add_song() -> None:
        if path := window.documents.choose_song_to_add():
            cutter.add_song(path)

    def whole() -> None:
        if studio.project and studio.project.music:
            cutter.uncut()
        elif studio.song:
            window.documents.open(studio.song.path)

    def is_partial() -> object:
        now = studio.project
        return project() and now and (now.music or now.song.start or not now.song.whole)

    return [
        Do("cut-out", "Cut out this music", "Shift+Del or Shift+Backspace", cutter.delete, project,
           icon="scissors"),
        Do("cut-repeat", "Repeat this music", "Ctrl+Shift+Y", cutter.repeat, project, icon="repeat"),
        Do("cut-earlier", "Move it earlier", "Shift+PgUp", partial(cutter.shift, -1), project),
        Do("cut-later", "Move it later", "Shift+PgDown", partial(cutter.shift, 1), project),
        Do("excerpt", "Dance only this", "Ctrl+K", cutter.keep, project, icon="narrow"),
        None,
        Do("trim-start", "Start the music here", "Shift+Home", partial(cutter.trim, start=True), project),
        Do("trim-end", "End the music here", "Shift+End", partial(cutter.trim, start=False), project),
        Do("silence", "Add counts of silence here", "Shift+Z", lambda: window.inspector.music.add_silence(),
           project),
        Do("fit-music", "Fit to a time limit…", "Ctrl+Shift+T", lambda: window.inspector.type_limit(),
           project),
        Do("hear-join", "Hear the nearest join", "Shift+W",
           lambda: window.inspector.show_join(cutter.nearest_join()),
           lambda: project() and cutter.nearest_join()),
        None,
        Do("add-song", "Add a song to the mix…", "Ctrl+Shift+U", add_song, project),
        Do("whole", "Dance the whole song", "Ctrl+Shift+K", whole, is_partial),
    ]


def _counts(window: "Window", project: Test) -> Menu:
    counter, studio = window.counter, window.studio

    def in_sixes() -> bool:
        return bool(studio.counts and studio.counts.parts[counter.part].metre == 3)

    def other_metre() -> None:
        counter.set_metre(4 if in_sixes() else 3)

    return [
        Do("one", "This is count 1", "1", counter.count_one, project),
        Do("one-onwards", "This is count 1, from here on", "2", partial(counter.count_one, onwards=True),
           project),
        Do("half", "Half time", "H", counter.half_time, project),
        Do("double", "Double time", "D", counter.double_time, project),
        Do("shift", "Shift by half a beat", "Shift+H", counter.shift_half, project),
        Do("tap", "Tap the tempo", "T", counter.tap, project),
        Do("tempo", "Type the tempo", "Shift+T", lambda: window.inspector.type_tempo(), project),
        Do("librosa", "Second opinion from librosa", "7", counter.second_opinion, project),
        Do("metre", "Count in sixes", "6", other_metre, project, in_sixes),
        Do("spare", "Add spare counts here", "4", lambda: window.inspector.counts.add_spare(), project),
        Do("unspare", "Remove the nearest spare counts", "5", counter.remove_spare, project),
        Do("split-part", "Start a part with its own tempo here", "Alt+Shift+X", counter.split_part, project),
        Do("join-parts", "Join the part to the one before", "Alt+Shift+J", counter.join_parts, project),
        None,
        Do("hit", "Add a hit here", "B", window.hits.tap, project),
        Do("no-hit", "Remove the nearest hit", "Z", window.hits.remove_nearest, project),
        None,
        Do("split", "Split the section here", "X", counter.split_section, project),
        Do("merge", "Merge the section with the one before", "J", counter.merge_section, project),
        Do("move-section", "Start the nearest section here", "Shift+X", counter.move_section, project),
        Do("name-section", "Rename the section…", "Shift+J",
           lambda: small.rename_section(window, studio, counter.section), project),
        None,
        Do("fit", "Fit the takes to the counts", "Ctrl+Shift+R", window.proposer.fit_to_counts,
           lambda: project() and studio.project and studio.project.on_earlier_counts()),
    ]


def _words(window: "Window", score: Test) -> Menu:
    wording = window.wording
    return [
        Do("add-note", "Put a note on this count", "F3", lambda: window.words_lane.write("note"), score),
        Do("add-lyric", "Put a lyric on this count", "F4", lambda: window.words_lane.write("lyric"), score),
        Do("words", "Go to the nearest note or lyric", "Shift+F3", lambda: window.words_lane.enter(), score),
        None,
        Do("tap-lyrics", "Paste lyrics and tap them in…", "Shift+F4", wording.ask_for_lines, score),
        Do("open-lyrics", "Open lyrics (.lrc)…", "F9", window.documents.choose_lyrics, score),
        Do("tag-lyrics", "Read the song’s own lyrics", "Shift+F9", wording.read_tags, score),
        None,
        Do("share-lyrics", "Copy the lyrics to every take", "F12", wording.share_lyrics, wording.has_lyrics),
        Do("no-lyrics", "Remove all the lyrics", "Shift+F12", wording.remove_lyrics, wording.has_lyrics),
    ]


def _cast(window: "Window", score: Test) -> Menu:
    def do(key: str, title: str, keys: str, run: Callable[[CastPanel], object]) -> Do:
        return Do(key, title, keys, lambda: run(window.inspector.show_cast()), score)

    return [
        do("add-dancer", "Add a dancer", "Ctrl+Shift+A", lambda tab: tab.cast.add_dancer()),
        do("name-cast", "Name the cast…", "Shift+Q", lambda tab: tab.cast.name_cast()),
        do("absent", "Mark the dancer absent or present", "Ctrl+Shift+X",
           lambda tab: tab.cast.toggle_absent()),
        Do("highlight", "Pick out the next dancer", "Y", window.studio.next_dancer, score),
        do("refill", "Fill in the selection again", "Shift+Y", lambda tab: tab.relations.refill_selection()),
        None,
        do("enter", "The chosen dancers enter here", "Shift+O", lambda tab: tab.wings.enter()),
        do("exit", "The chosen dancers exit here", "O", lambda tab: tab.wings.leave()),
        do("feature", "Alone on stage for the selection", "U", lambda tab: tab.wings.feature()),
        do("keep-off", "Off stage for the selection", "Shift+U", lambda tab: tab.wings.keep_off()),
        None,
        do("closing", "Make a closing picture", "Q", lambda tab: tab.formations.close_on_a_picture()),
        do("add-formation", "Add a formation here", "G", lambda tab: tab.formations.add_formation()),
        do("remove-formation", "Remove this formation", "Shift+G",
           lambda tab: tab.formations.remove_formation()),
        do("lock-formation", "Lock or unlock this formation", "Shift+K",
           lambda tab: tab.formations.toggle_lock()),
        do("next-formation", "Next formation", "Shift+N", lambda tab: tab.formations.step(1)),
        do("last-formation", "Previous formation", "Shift+P", lambda tab: tab.formations.step(-1)),
    ]


def _play(window: "Window", needs: _Needs) -> Menu:
    go, player = window.rehearsal, window.studio.player
    return [
        Do("play", "Play or pause", "Space", player.toggle, needs.song, icon="play"),
        Do("start", "Back to the start", "Home", go.to_start, needs.song, icon="start"),
        Do("next-count", "Next count", "Right", partial(go.by_count, 1), needs.song),
        Do("last-count", "Previous count", "Left", partial(go.by_count, -1), needs.song),
        Do("next-eight", "Next eight", "Shift+Right", partial(go.by_eight, 1), needs.project),
        Do("last-eight", "Previous eight", "Shift+Left", partial(go.by_eight, -1), needs.project),
        Do("next-section", "Next section", "Alt+Right", partial(go.by_section, 1), needs.project),
        Do("last-section", "Previous section", "Alt+Left", partial(go.by_section, -1), needs.project),
        None,
        Do("loop", "Loop the selection", "L", go.toggle_loop, needs.song, lambda: player.loop, "loop"),
        Do("slower", "Slower", ",", partial(go.change_speed, -0.05), needs.song),
        Do("faster", "Faster", ".", partial(go.change_speed, 0.05), needs.song),
        Do("full-speed", "Full speed", "0", partial(go.set_speed, 1.0), needs.song),
        Do("count-in", "Count in “5, 6, 7, 8”", "I", go.toggle_count_in, needs.project,
           lambda: player.practice.count_in, "count-in"),
        Do("click", "Click on the counts", "C", go.toggle_click, needs.project, lambda: player.practice.click,
           "click"),
        None,
        Do("delay", "Delay for wireless speakers…", "Shift+D",
           partial(small.set_delay, window, player, window.preferences)),
        Do("reconnect", "Reconnect the sound", "Shift+C", player.reconnect, needs.song),
    ]


def _view(window: "Window", needs: _Needs) -> Menu:
    studio = window.studio
    return [
        *(_camera(studio, view, f"Alt+{number}", needs.project) for number, view in enumerate(VIEWS, 1)),
        None,
        _switch(studio, "mirror", "Mirror view", "M", "mirror"),
        _switch(studio, "counts", "Large count", "8", "count"),
        _switch(studio, "names", "Dancers’ names", "Shift+M"),
        _switch(studio, "inset", "Top-view inset", "Shift+I"),
        _switch(studio, "matrices", "Matrices on stage", "Shift+B"),
        Do("visual", "Next visual", "V", lambda: window.inspector.take.next_visual(), needs.take),
        None,
        *(_tab(window, index, name, needs.project) for index, name in enumerate(TABS)),
        None,
        Do("zoom-in", "Zoom in on the timeline", "Ctrl++ or Ctrl+=", lambda: window.timeline.zoom(1.5),
           needs.song),
        Do("zoom-out", "Zoom out", "Ctrl+-", lambda: window.timeline.zoom(1 / 1.5), needs.song),
        Do("full-screen", "Full screen", "F or F11", window.toggle_full_screen, needs.song,
           lambda: window.is_presenting, "expand"),
        Do("dark", "Dark theme", "Ctrl+Shift+L", window.toggle_theme, None, lambda: window.preferences.dark),
    ]
# fmt: on


def _camera(studio: Studio, view: str, keys: str, needs: Test) -> Do:
    return Do(
        view, VIEWS[view], keys, partial(studio.view, view=view), needs, lambda: studio.viewing.view == view
    )


def _switch(studio: Studio, name: str, title: str, keys: str, icon: str | None = None) -> Do:
    def is_on() -> object:
        return getattr(studio.viewing, name)

    return Do(f"show-{name}", title, keys, lambda: studio.view(**{name: not is_on()}), None, is_on, icon)


def _tab(window: "Window", index: int, name: str, needs: Test) -> Do:
    return Do(
        f"tab-{index}",
        f"{name} panel",
        f"Ctrl+{index + 1}",
        lambda: window.inspector.setCurrentIndex(index),
        needs,
    )
