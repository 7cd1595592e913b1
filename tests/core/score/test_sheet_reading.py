import csv
import io
import random

import pytest

from core.base.errors import EightcountError
from core.base.files import save_table
from core.compose.choreographer import blank
from core.compose.settings import Settings
from core.counts.model import Section
from core.motion.moves.library import library
from core.score.entry_edits import placeholder, set_group
from core.score.feet import even_rhythm, natural_length
from core.score.marks import set_marks
from core.score.mask import with_entries
from core.score.parts import TICKS, Entry, Mark
from core.score.sheet_file import read_sheet
from core.score.sheet_reading import read_into
from core.score.sheet_writing import sheet_rows
from tests.written_dances import counted

HEADER = "section,eight,1,2,3,4,5,6,7,8"
ODD_NAMES = [
    "Kick, turn + drop",
    "take (2)",
    "Up,down, and round",
    'The "big" one',
    "a Bevel",
    "Lunge L",
    "=SUM(1)",
    "hold",
    "Arms: up",
    "跳",
]
ODD_WORDS = [
    "eyes front",
    "=1+1",
    "a; 5: b",
    '"go"',
    "<b>now</b> (1, 3)",
    "'cause",
    "at 1:30; then",
    "[x] ]",
    "你好 😀",
]


@pytest.fixture
def read(tmp_path):
    def read(content, counts=None, moves=None, dancers=3):
        path, counts = tmp_path / "sheet.csv", counts or counted()
        if isinstance(content, list):
            save_table(content, path, for_excel=True)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        score = blank(counts, Settings(dancers=dancers, names=["Ana", "Ben", "Zoë"][:dancers]))
        return read_into(set_group(score, "Front", [0]), read_sheet(path), counts, moves or library()).score

    return read


def row(*cells):
    text = io.StringIO()
    csv.writer(text).writerow(["Verse", 1, *cells])
    return f"{HEADER},notes\n{text.getvalue()}"


def danced(score, dancer=0, lane="steps"):
    return [
        (score.moves[one.move].name, one.start / TICKS + 1, one.length / TICKS, "RL"[one.mirrored])
        for one in score.rows[lane][dancer]
    ]


def random_score(chance, counts, moves, dancers):
    score, entries = blank(counts, Settings(dancers=dancers)), []
    for lane in ("steps", "arms"):
        offered = [move for move in moves.values() if move.lane == lane]
        odd = [move for move in offered if move.key not in library() or len(move.name) < 3]
        tick = 0
        while tick < score.ticks:
            cast, longest = chance.sample(range(dancers), dancers), 1
            for who in (cast[: (half := chance.randint(0, dancers))], cast[half:]):
                move = chance.choice(chance.choice([offered, odd]))
                uneven = (0, *sorted(chance.sample(range(1, 130), chance.randrange(move.counts))))
                stopped = tuple(range(0, TICKS * len(uneven), TICKS))
                rhythm = chance.choice([(), (), stopped, even_rhythm(move, 6), even_rhythm(move, 24), uneven])
                length = chance.choice([natural_length(move, rhythm), chance.randint(1, 60), 24])
                entry = Entry(
                    move.key, tick, min(length, score.ticks - tick), tuple(who), "user",
                    chance.random() < 0.5,
                    chance.choice([1.0, 0.7, 1.3, chance.randint(20, 200) / 100]),
                    () if rhythm == tuple(range(0, TICKS * move.counts, TICKS)) else rhythm,
                    chance.choice([0.0, 45.0, -90.0, 180.0, -180.0, chance.randint(-1800, 1800) / 10]),
                    chance.choice([0.0, -0.12, chance.randint(-500, 100) / 1000]),
                    chance.random() < 0.3, chance.choice([0, 0, 0, 1, 2, 3]),
                )  # fmt: skip
                entries.append(entry)
                longest = max(longest, length)
            tick += longest + chance.choice([0, 0, -(tick + longest) % TICKS, chance.randrange(20)])
    marks = [
        Mark(
            tick=tick,
            kind=chance.choice(["note", "lyric"]),
            text=chance.choice(ODD_WORDS),
            who=chance.choice([(), (0,)]),
        )
        for tick in chance.sample(range(score.ticks + 1), 12)
    ]
    return set_marks(with_entries(score, entries, moves), marks)


@pytest.mark.parametrize("seed", range(60))
def test_whatever_a_score_holds_reads_back(read, seed):
    chance = random.Random(seed)
    counts = counted(chance.randint(30, 50), lead_in=chance.choice([0, 3, 11]), metre=chance.choice([3, 4]))
    names = chance.choice([("Verse", "Chorus"), ("Chorus", "chorus"), ("=A", "-")])
    counts = counts.but(
        sections=[one.but(name=name) for one, name in zip(counts.sections, names, strict=True)]
    )
    own = [library()["grapevine"].but(key=f"own-{index}", name=name) for index, name in enumerate(ODD_NAMES)]
    moves = library() | {move.key: move for move in (*own, *map(placeholder, ODD_WORDS))}
    score = random_score(chance, counts, moves, dancers := chance.choice([1, 3, 9]))
    header, *rows = sheet_rows(score, counts)
    again = read([header, *chance.sample(rows, len(rows))], counts, moves, dancers)
    assert again.entries == score.entries
    assert again.marks == score.marks


def test_no_two_moves_of_the_library_read_alike(read):
    counts = counted(8 * len(library()))
    entries = [
        Entry(key, 96 * place, 12, (0,), "user", place % 2 == 0) for place, key in enumerate(library())
    ]
    score = with_entries(blank(counts, Settings()), entries, library())
    shouted = [[str(cell).upper() for cell in line] for line in sheet_rows(score, counts)]
    assert read(shouted, counts, dancers=1).entries == score.entries


def test_the_cells_that_people_write(read):
    score = read(row("jazz SQUARE r", "-", "…", "", "& Kick ball change L", "", "", "Step touch R + High V"))
    assert danced(score) == [
        ("Jazz square", 1, 4, "R"),
        ("Kick ball change", 5.5, 2, "L"),
        ("Step touch", 8, 4, "R"),
    ]
    assert danced(score, lane="arms") == [("High V", 8, 4, "R")]
    assert {entry.author for entry in score.entries} == {"user"}


def test_a_placeholder_lasts_to_the_next_cell_or_the_end_of_the_row(read):
    score = read(row("[my arms]", "", "", "chasse left", "", "[the lift; slowly]"))
    assert danced(score) == [
        ("[my arms]", 1, 3, "R"),
        ("Chassé", 4, 2, "L"),
        ("[the lift; slowly]", 6, 3, "R"),
    ]


def test_a_placeholder_after_a_plus_is_for_the_arms(read):
    score = read(row("Step touch + [my arms]"))
    [steps], [arms] = (score.rows[lane][0] for lane in ("steps", "arms"))
    assert (score.moves[arms.move].name, arms.start, arms.length) == ("[my arms]", steps.start, steps.length)


@pytest.mark.parametrize("who", ["1, 3", "1 & 3", "1 3", "ana, ZOE", "Front and 3", "1-1,3"])
def test_some_dancers_differ_from_the_rest(read, who):
    score = read(row(f"Pivot turn R ({who}); Step touch L"))
    assert [danced(score, dancer)[0][0] for dancer in range(3)] == ["Pivot turn", "Step touch", "Pivot turn"]


@pytest.mark.parametrize(
    ("cells", "fields"),
    [
        (["Jazz square, Half-time"], {"rhythm": (0, 24, 48, 72), "length": 96}),
        (["Jazz square, on 1 2 & 3"], {"rhythm": (0, 12, 18, 24), "length": 30}),
        (["", "", "", "", "", "", "Jazz square, on 7 8 1 3"], {"rhythm": (0, 12, 24, 48)}),
        (["Jazz square, for 1½ counts"], {"length": 18}),
        (["Jazz square, 2.25"], {"length": 27}),
        (["Jazz square, hold 2"], {"length": 72}),
        (["Chassé", "", "Hold", "hold"], {"length": 48}),
        (["Chassé", "", "", "hold"], {"length": 48}),
        (["", "Jazz square, stop on 3, for 4"], {"rhythm": (0, 12), "length": 48}),
        (["Jazz square", "", "Chassé"], {"length": 24}),
        (
            ["Chassé, left, facing back, low, big, hit"],
            {"mirrored": True, "facing": 180, "level": -0.12, "size": 1.3},
        ),
        (["'+5 “Jazz square” L"], {"start": 5, "mirrored": True}),
        (["head down, then look up L, low"], {"mirrored": True, "level": -0.12}),
        (["Dab, high"], {"length": 48, "level": 0.05}),
        (["and Chassé"], {"start": 6}),
        (["T L"], {"start": 0, "mirrored": True, "hit": True}),
    ],
)
def test_ways_of_dancing(read, cells, fields):
    entry = read(row(*cells)).entries[0]
    assert {name: getattr(entry, name) for name in fields} == fields


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")],
)
def test_sheets_as_spreadsheets_save_them(read, separator, encoding, ending):
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if ending == "\r" else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(
        [
            ["Zoë’s piece, section; eight", "", ""],
            [],
            ["", "Costume", " EIGHT", "Section", 1, "&", "2.0", "Start", "Notes"],
            [
                "",
                "red",
                "2",
                "CHORUS",
                "Chassé R (1–2)\nTruckin’ finger (3)",
                "",
                "",
                "12,0",
                "'=“eyes” front",
            ],
            [""] * 9,
            ["", "", "1.0", "", "", "Révérence"],
            ["", "Remember the hats"],
        ]
    )
    score = read(text.getvalue().encode(encoding))
    assert danced(score) == [("Révérence", 17.5, 4, "R"), ("Chassé", 25, 2, "R")]
    assert danced(score, 2, "arms") == [("Truckin' finger", 25, 2, "R")]
    assert score.marks == (Mark(tick=24 * TICKS, kind="note", text="=“eyes” front"),)


def test_rows_of_one_name_go_by_their_order(read):
    counts = counted().but(sections=[Section(start=start, label="A", name="Verse") for start in (0, 8)])
    assert danced(read(f"{HEADER}\nVerse,1\nVerse,1,Chassé", counts)) == [("Chassé", 17, 2, "R")]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"Title\n\n{row('', 'Jaz sqare R')}", "sheet.csv, row 4, cell D4 (Verse, eight 1, count 2): "),
        (row("Jaz sqare R"), "There is no move “Jaz sqare”. Did you mean “Jazz square”?"),
        (row("Xyzzy"), "write [Xyzzy]"),
        (row("Chassé + Hihg V"), "Did you mean “High V”?"),
        (row("Chassé, half tmie"), "Did you mean “half time”?"),
        (row("Chassé + Jazz square"), "Jazz square is a step"),
        (row("Chassé; Jazz square"), "Everybody has both Chassé and Jazz square"),
        (row("Chassé (4)"), "no dancer 4: this cast has 3"),
        (row("Chassé (0)"), "no dancer 0"),
        (row("Chassé (Benn)"), "Did you mean “Ben”?"),
        (row("Chassé, on 2 3"), "must rise from count 1"),
        (row("Chassé, on 1 2 3"), "Chassé has 2 counts"),
        (row("Chassé, for 0 counts"), "no number of counts"),
        (row("Chassé, for 1/0"), "no number of counts"),
        (row("Chassé, 900%"), "from 20 to 200%"),
        (row("[my arms"), "has no partner"),
        (row("(1)"), "There is no move"),
        (row("a ,"), "There is no move"),
        (row(*[""] * 8, "12: blackout"), "cell K2 (Verse, eight 1, notes): There is no count 12"),
        (row(*[""] * 8, "x" * 501), "from 1 to 500 characters"),
        (f"{HEADER}\nVerse,1,Chassé (1, 3)", "cell C2"),
        (f"{HEADER}\nVerse,1,,,,,,,,,Chassé", "row 2: it has more cells"),
        (f"{HEADER}\nChoris,1,Chassé", "cell A2: There is no section “Choris”. Did you mean “Chorus”?"),
        (f"{HEADER}\nVerse,3,Chassé", "cell B2: Verse has no eight “3”: it has eights 1 to 2"),
        ("dancer,start,end,move\nAna,0,1,Chassé", "not a count sheet"),
        ("", "not a count sheet"),
        (bytes(range(256)), "not plain text"),
        pytest.param(b" " * (5 << 20), "larger than 4 MB", id="bytes"),
        pytest.param(HEADER + "\n" * 30_000, "more than 20,000 rows", id="rows"),
        pytest.param(row(*["T;" * 9000] * 8), "more than 60,000 items", id="items"),
        pytest.param(row("x" * 200_000), "more than 20,000 characters", id="letters"),
    ],
)  # fmt: skip
def test_a_mistake_says_where_and_what(read, content, said):
    with pytest.raises(EightcountError) as error:
        read(content)
    assert said in str(error.value)


def test_any_jumble_is_read_or_refused(read):
    chance = random.Random(1)
    pieces = [
        *'&+,;:()[]"“” \n%/.-',
        "Chassé",
        "High V",
        "T",
        "a",
        "R",
        "on",
        "for",
        "hold",
        "1",
        "99",
        "Arms:",
        "ſ",
    ]
    refused = 0
    for _ in range(400):
        cell = " ".join(chance.choices(pieces, k=chance.randint(1, 5)))
        try:
            read(row(*[""] * chance.choice([0, 7, 8]), chance.choice(["", "Chassé, "]) + cell))
        except EightcountError as error:
            refused += "row 2" in str(error) and "\n" not in str(error)
    assert 100 < refused < 400


def test_the_parts_of_a_split_move_are_known_by_their_counts(read):
    score = read(row("Grapevine 1–2 L", "", "grapevine 3-4 L", "", "Jazz square 4"))
    assert danced(score) == [
        ("Grapevine 1–2", 1, 2, "L"),
        ("Grapevine 3–4", 3, 2, "L"),
        ("Jazz square 4", 5, 1, "R"),
    ]
