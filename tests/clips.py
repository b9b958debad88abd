"""Draws invented footage, and encodes frames as a clip."""

from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageDraw

RATE = 12


def scene(seed, seconds=6, size=(192, 108), backdrop=None):
    """Shapes that wander over a mottled backdrop. Scenes can share a backdrop, like two takes."""
    mottle = np.random.default_rng(seed if backdrop is None else backdrop)
    still = Image.fromarray(mottle.integers(50, 220, (9, 16, 3), np.uint8)).resize(size)
    random = np.random.default_rng([seed, 1])
    colours = random.integers(0, 256, (6, 3))
    paces, phases = random.uniform(0.3, 1.2, (2, 6, 2)), random.uniform(0, 7, (2, 6, 2))
    frames = []
    for tick in range(round(seconds * RATE)):
        frame = still.copy()
        places = (0.5 + 0.22 * np.sin(paces * tick / RATE + phases).sum(axis=0)) * size
        for place, colour in zip(places, colours, strict=True):
            corners = [*(place - min(size) / 8), *(place + min(size) / 8)]
            ImageDraw.Draw(frame).ellipse(corners, fill=tuple(colour))
        frames.append(np.asarray(frame))
    return np.stack(frames)


def write_clip(path, frames, rate=RATE, *, times=None, rotation=0, crf=26, options=None, **tags):
    """H.264 in the container that the name asks for. `times` gives each frame's second."""
    with av.open(str(path), "w", container_options=options or {}) as container:
        stream = container.add_stream("libx264", rate, {"crf": str(crf), "preset": "veryfast"})
        encoder = stream.codec_context
        encoder.height, encoder.width = (side // 2 * 2 for side in frames[0].shape[:2])
        encoder.thread_count, encoder.time_base = 1, Fraction(1, 1000)
        for name, value in tags.items():
            setattr(encoder, name, value)
        if rotation:
            stream.set_display_rotation(rotation)
        for tick, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels))
            frame.time_base = Fraction(1, 1000)
            frame.pts = round(1000 * (tick / rate if times is None else times[tick]))
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_sound(path, seconds=1):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", 8000, layout="mono")
        silence = np.zeros((1, 8000 * seconds), np.float32)
        frame = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
        frame.sample_rate = 8000
        container.mux([*stream.encode(frame), *stream.encode()])
    return path
