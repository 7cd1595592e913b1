import numpy as np
import pytest

from core.audio import demo
from core.counts.corrections import spare_counts
from core.counts.naming import Measured, letters, section_names
from tests.grooves import counts_of, song_of

BAR = 240 / demo.TEMPO


def test_a_bar_too_many_leaves_spare_counts_and_the_next_section_starts_on_one():
    sound = demo.demo_samples().mean(axis=1)
    verse, chorus = list(range(2, 6)), list(range(6, 10))
    bars = [*verse, *verse, *chorus, *chorus, 9, *verse, *verse, *chorus, *chorus]
    length = round(BAR * demo.RATE)
    counts = counts_of(song_of(np.concatenate([sound[bar * length :][:length] for bar in bars])))
    assert [(round(row.start / BAR), row.length) for row in spare_counts(counts)] == [(16, 4)]
    labels = [counts.sections[counts.section_at((bar + 0.5) * BAR)].label for bar in (0, 8, 17, 25)]
    assert labels == ["A", "B", "A", "B"]
    assert {0, 8, 17, 25} <= {round(section.start / BAR) for section in counts.sections}
    assert {section.start for section in counts.sections} <= {row.start for row in counts.eights}


@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("iVCVCBCo", "Intro, Verse 1, Chorus 1, Verse 2, Chorus 2, Bridge, Chorus 3, Outro"),
        ("VpCVpC", "Verse 1, Pre-chorus 1, Chorus 1, Verse 2, Pre-chorus 2, Chorus 2"),
        ("CVCVC", "Chorus 1, Verse 1, Chorus 2, Verse 2, Chorus 3"),
        ("iCVCBC", "Intro, Chorus 1, Verse 1, Chorus 2, Verse 2, Chorus 3"),
        ("iVBCo", "Intro, Section V, Section B, Section C, Outro"),
        ("VV", "Section V1, Section V2"),
    ],
)
def test_sections_are_named_as_far_as_the_evidence_goes(form, names):
    sounds = {"i": (8, -12), "V": (24, -6), "p": (8, -5), "C": (20, -2), "B": (18, -6), "o": (8, -14)}
    assert ", ".join(section_names([Measured(label, *sounds[label]) for label in form])) == names


def test_a_long_mix_has_no_chorus():
    sections = [Measured("A", 30, -6), Measured("B", 30, 0)] * 20
    assert section_names(sections)[1:4:2] == ["Section B1", "Section B2"]


def test_labels_never_run_out():
    assert [letters(index) for index in (0, 25, 26, 27, 702)] == ["A", "Z", "AA", "AB", "AAA"]
