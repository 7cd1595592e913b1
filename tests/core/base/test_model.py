import io
import pickle

from tests.staged import SONG


def test_a_model_pickles_while_another_thread_fills_its_caches():
    counts, stream = SONG.counts.but(), io.BytesIO()

    class Interrupted(pickle.Pickler):
        def persistent_id(self, part):
            if part is counts.beats:
                assert counts.eights

    Interrupted(stream).dump(counts)
    assert pickle.loads(stream.getvalue()) == counts
