import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import save_file

from ml.visual.arrays import unit
from ml.visual.encoder import runtime
from ml.visual.encoder.runtime import CPU, CUDA, Encoder, open_session, squared
from ml.visual.encoder.shape import MERGES, PIXELS
from ml.visual.encoder.tower import Tower
from ml.visual.encoder.weights import RANGES, WEIGHTS_FILE, graph_path, is_built, published_weights
from ml.visual.recipe.ranges import measure_ranges
from storage.errors import ReelpulseError
from storage.settings import Settings
from tests.cli import reelpulse
from tests.ml.visual.drawing import bar_chart, night_sky, ripples, saved

# Every 128th channel that transformers gives for `ripples`, through benchmarks/visual_peer.py.
FROM_TRANSFORMERS = [
    [-0.0716, 1.0278, 0.2437, 0.0371, 0.3784, -0.3979],
    [0.1424, 0.5391, 0.0758, 0.4593, -0.1605, 0.0524],
]


def test_the_graph_is_siglip_and_the_fast_one_stays_close_to_it(encoder):
    tower = Tower(published_weights(Settings()), merges=[0] * len(MERGES))
    exact = open_session(tower.embedding_model())
    pictures = [ripples(), np.asarray(night_sky(0))]

    wanted = np.array([exact.run(None, {PIXELS: squared(pixels)})[0] for pixels in pictures])

    assert wanted[0, :, ::128] == pytest.approx(np.array(FROM_TRANSFORMERS), abs=2e-3)
    assert np.vecdot(unit(wanted), unit(encoder.embed(pictures).astype("f"))).min() > 0.96


def test_an_embedding_does_not_depend_on_its_batch(encoder):
    sky, chart = np.asarray(night_sky(0)), np.asarray(bar_chart(0))
    assert np.array_equal(encoder.embed([sky])[0], encoder.embed([chart, sky, chart * 0])[1])


def test_the_recipe_measures_the_ranges_that_are_shipped(tmp_path):
    measured = measure_ranges(Settings(), [saved(night_sky(0), tmp_path / "sky.png")])

    with np.load(RANGES) as shipped:
        assert measured.keys() == shipped.keys()
        name = "encoder.layers.8.qkv"
        assert np.corrcoef(measured[name], shipped[name])[0, 1] > 0.7


@pytest.mark.parametrize("has_card", [True, False])
def test_a_gpu_is_chosen_only_where_it_starts(monkeypatch, has_card):
    """Against a stand-in for onnxruntime's GPU build."""

    def session(is_quantised, provider):
        started = provider if has_card else CPU
        return SimpleNamespace(get_providers=lambda: [started], is_quantised=is_quantised)

    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: [CUDA, CPU])
    monkeypatch.setattr(runtime, "built_graph", lambda settings, is_quantised: is_quantised)
    monkeypatch.setattr(runtime, "open_session", session)

    assert (encoder := Encoder(Settings())).load() == (CUDA if has_card else CPU)
    assert encoder._session.is_quantised is not has_card


def test_other_weights_and_a_damaged_graph_are_refused_by_name(tmp_path):
    settings = Settings(cache_dir=tmp_path, vision_model_dir=tmp_path)
    save_file({"vision_model.head.probe": np.zeros((1, 1, 768), "f")}, tmp_path / WEIGHTS_FILE)
    with pytest.raises(ReelpulseError, match="is missing, damaged or not google/siglip"):
        Encoder(settings).load()
    assert not is_built(settings)

    graph_path(settings, is_quantised=True).write_bytes(b"half a file")
    with pytest.raises(ReelpulseError, match=r"int8\.onnx is damaged: delete it"):
        Encoder(settings).load()


class HangingUp(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)

    do_GET = do_HEAD  # noqa: N815


def test_an_unreachable_hub_is_asked_once_and_one_line_names_the_ways_round_it(tmp_path):
    files = [saved(night_sky(seed), tmp_path / f"{seed}.png") for seed in range(4)]
    with HTTPServer(("127.0.0.1", 0), HangingUp) as hub:
        hub.asked = []
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        variables = os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_CACHE": str(tmp_path),
            "REELPULSE_CACHE_DIR": str(tmp_path),
        }
        result = reelpulse("visual", "score", *files, succeeds=False, env=variables)
        hub.shutdown()

    assert (result.stdout, result.stderr.count("\n"), len(hub.asked)) == ("", 1, 1)
    assert "vision_model_dir" in result.stderr
