import multiprocessing
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest
from av.video.reformatter import Interpolation
from scipy.signal import correlate, resample_poly

from core.audio.song import Song
from core.base.errors import Cancelled, EightcountError
from core.base.progress import SILENT, Progress
from core.counts.practice import Practice
from renderers.job import ExportJob
from renderers.video import write_gif, write_mp4, write_webm
from tests.scenes import line_take, picture, scene_of, score_take

MOVIES = [write_mp4, write_webm]
WRITERS = [*MOVIES, write_gif]
NOISE = np.random.default_rng(0).normal(0, 0.1, (44100, 2))
SONG = Song(resample_poly(NOISE, 4, 1).astype(np.float32), 44100, Path("noise.wav"))
JOB = ExportJob(SONG, scene_of(line_take()), span=(1.0, 2.03), size=(160, 90), fps=10)
EXACTLY = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


@pytest.fixture
def written(tmp_path):
    def write_to_draft(write, progress=SILENT, **changes):
        path = tmp_path / ("舞 100%.part" if sys.platform == "win32" else "舞: 100%.part")
        write(replace(JOB, **changes), path, progress)
        return path

    return write_to_draft


def frames_of(path):
    with av.open(path) as video:
        return [
            (frame.time, frame.to_ndarray(format="rgb24", interpolation=EXACTLY))
            for frame in video.decode(video=0)
        ]


def sound_of(path):
    """When it starts, and (2, samples)."""
    with av.open(path) as video:
        frames = list(video.decode(audio=0))
    return frames[0].time, np.hstack([frame.to_ndarray() for frame in frames])


def psnr(image, other):
    return 10 * np.log10(255**2 / np.mean((image.astype(float) - other) ** 2))


@pytest.mark.parametrize(("write", "codecs"), [(write_mp4, ["h264", "aac"]), (write_webm, ["vp9", "opus"])])
def test_the_default_movie_is_tagged_1080p_with_stereo(written, write, codecs):
    with av.open(written(write, size=None, fps=None, span=(0, 0.1))) as video:
        picture_codec, sound_codec = (stream.codec_context for stream in video.streams)
        assert [picture_codec.name, sound_codec.name] == codecs
        assert (picture_codec.width, picture_codec.height, video.streams[0].guessed_rate) == (1920, 1080, 30)
        assert picture_codec.pix_fmt == "yuv420p"
        assert (picture_codec.colorspace, picture_codec.color_primaries, picture_codec.color_trc) == (1, 1, 1)
        assert (sound_codec.channels, sound_codec.sample_rate) == (2, 48000)


def test_an_mp4_can_start_before_it_has_arrived(written):
    data = written(write_mp4).read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize("write", WRITERS)
def test_each_frame_shows_its_own_moment_in_true_colour(written, write):
    scene, size = scene_of(score_take(2)), (640, 360)
    frames = frames_of(written(write, scene=scene, size=size))
    assert [time for time, _ in frames] == pytest.approx(np.arange(11) / 10, abs=1e-3)
    for time, frame in frames[1::3]:
        before, now, after = (picture(scene, 1 + time + shift, size) for shift in (-0.1, 0, 0.1))
        assert psnr(frame, now) > max(33, psnr(frame, before), psnr(frame, after))
        assert np.abs((frame - now).mean((0, 1))).max() < 1


@pytest.mark.parametrize("write", MOVIES)
def test_stretches_join_into_one_movie_that_can_be_entered_anywhere(written, write):
    scene, size = scene_of(score_take(2)), (160, 90)
    path = written(write, scene=scene, size=size, span=(0, 4), fps=40)
    frames = frames_of(path)
    assert [time for time, _ in frames] == pytest.approx(np.arange(160) / 40, abs=1e-3)
    assert min(psnr(frame, picture(scene, time, size)) for time, frame in frames[::3]) > 30
    assert sound_of(path)[1].shape[1] / 48000 == pytest.approx(4, abs=0.025)
    with av.open(path) as video:
        video.seek(3 * av.time_base)
        entered = next(video.decode(video=0))
    assert 2 < entered.time <= 3
    assert (
        entered.to_ndarray(format="rgb24", interpolation=EXACTLY) == frames[round(40 * entered.time)][1]
    ).all()


@pytest.mark.parametrize("write", MOVIES)
def test_each_channel_is_the_excerpts_to_the_millisecond(written, write):
    start, heard = sound_of(written(write))
    wanted = resample_poly(SONG.samples[44100 : round(2.03 * 44100)], 160, 147).T
    assert heard.shape[1] / 48000 == pytest.approx(1.03, abs=0.025)
    for channel, source in zip(heard, wanted, strict=True):
        lag = correlate(channel, source).argmax() - (len(source) - 1)
        assert abs(start + lag / 48000) < 0.001
        assert np.corrcoef(channel[:40000], source[:40000])[0, 1] > 0.97


def test_practice_slows_the_picture_and_counts_it_in(written):
    path = written(write_mp4, span=(1.0, 2.0), practice=Practice(speed=0.5, count_in=True))
    frames = [frame for _, frame in frames_of(path)]
    assert len(frames) == 60
    assert sound_of(path)[1].shape[1] / 48000 == pytest.approx(6, abs=0.025)
    called, dancing = picture(JOB.scene, 1, JOB.size, count_in=7), picture(JOB.scene, 1.8, JOB.size)
    assert psnr(frames[5], called) > psnr(frames[5], picture(JOB.scene, 1, JOB.size)) + 3
    assert psnr(frames[56], dancing) > psnr(frames[48], dancing) + 1


@pytest.mark.parametrize("fps", [None, 7, 30, 60])
def test_a_gif_lasts_as_long_as_its_music(written, fps):
    with av.open(written(write_gif, fps=fps)) as video:
        delays = [packet.duration * packet.time_base for packet in video.demux() if packet.size]
    assert float(sum(delays)) == pytest.approx(1.03, abs=0.011)
    assert min(delays) * 100 >= 2


@pytest.mark.parametrize("write", [write_webm, write_gif])
def test_odd_sizes_are_kept_where_the_format_allows(written, write):
    assert frames_of(written(write, size=(91, 161)))[-1][1].shape == (161, 91, 3)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"size": (641, 360)}, "must be even. Try 642x360"),
        ({"size": (0, 360)}, "16 to 4096"),
        ({"size": (9000, 360)}, "16 to 4096"),
        ({"fps": 0}, "1 to 120"),
        ({"fps": 1000}, "1 to 120"),
        ({"span": (9.0, 12.0)}, "none of the song"),
    ],
)
def test_what_cannot_be_made_is_refused(written, changes, cause):
    with pytest.raises(EightcountError, match=cause):
        written(write_mp4, **changes)


@pytest.mark.parametrize("write", WRITERS)
def test_progress_rises_to_the_end(written, write):
    fractions = []
    written(write, Progress(lambda fraction, _: fractions.append(fraction)))
    assert len(fractions) > 10
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.parametrize("write", WRITERS)
def test_cancelling_leaves_no_process(written, write):
    def cancel(fraction, _):
        if fraction > 0.5:
            raise Cancelled

    before = set(multiprocessing.active_children())
    with pytest.raises(Cancelled):
        written(write, Progress(cancel), span=None, fps=40)
    assert set(multiprocessing.active_children()) <= before


FILL_THE_DISK = """
import resource, sys
from pathlib import Path
from tests.renderers.video.test_video import JOB, SILENT, WRITERS, EightcountError

path, unlimited = Path(sys.argv[1]), resource.getrlimit(resource.RLIMIT_FSIZE)
for write in WRITERS:
    write(JOB, path, SILENT)
    for room in (100, path.stat().st_size - 1):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, unlimited[1]))
        try:
            write(JOB, path, SILENT)
        except EightcountError as error:
            print(error)
        resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size")
def test_running_out_of_room_is_an_error_even_at_the_last_byte(tmp_path):
    command = [sys.executable, "-c", FILL_THE_DISK, tmp_path / "video.part"]
    said = subprocess.check_output(command, cwd=Path(__file__).parents[3], text=True)
    assert said.splitlines() == ["Cannot write the file: File too large."] * 6
