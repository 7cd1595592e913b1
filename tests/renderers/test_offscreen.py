import os
import subprocess
import sys
from pathlib import Path

WRITE_A_WORD = """
from renderers.lettering import write
from tests.scenes import drawn
image = drawn(lambda painter, rect: write(painter, "Eight", 50, 20, 24), (100, 40), fill=0)
print((image > 200).all(-1).sum())
"""


def test_text_is_painted_whatever_the_environment_says_of_displays():
    environment = os.environ | {"QT_QPA_PLATFORM": "no-such-platform", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    root = Path(__file__).parents[2]
    lit = subprocess.check_output([sys.executable, "-c", WRITE_A_WORD], env=environment, cwd=root)
    assert int(lit) > 100
