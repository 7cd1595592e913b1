import os
import subprocess
import sys
from pathlib import Path

WRITE_TWO_LETTERS = """
from renderers.lettering import write
from tests.scenes import drawn
thin, wide = (drawn(lambda painter, _: write(painter, word, 50, 20, 24), (100, 40), fill=0) for word in "iW")
print((thin > 200).sum(), (wide > 200).sum())
"""


def test_letters_are_painted_with_no_display_and_no_fonts(tmp_path):
    no_fonts = tmp_path / "fonts.conf"
    no_fonts.write_text("<fontconfig/>")
    bare = {"QT_QPA_PLATFORM": "no-such-platform", "DISPLAY": "", "FONTCONFIG_FILE": str(no_fonts)}
    command = [sys.executable, "-c", WRITE_TWO_LETTERS]
    thin, wide = map(
        int, subprocess.check_output(command, env=os.environ | bare, cwd=Path(__file__).parents[2]).split()
    )
    assert wide > 2 * thin > 100
