from itertools import product

import pytest

# A studio's own slang, which no shipped model can know.
SLANG = {"咕噜": "positive", "蓝瓜": "negative"}
SUBJECTS = "第一集 第二集 第三集 上集 下集 片头 片尾 中段 番外 预告 花絮 旁白 字幕 封面 标题"


@pytest.fixture
def slang_labels():
    """Texts and labels in which only the slang tells the attitude."""
    frames = ["{}是{}", "{}属于{}", "{}算{}", "这次的{}{}", "{}，{}", "今天的{}是{}型"]
    rows = [
        (frame.format(subject, word), label)
        for frame, subject, (word, label) in product(frames, SUBJECTS.split(), SLANG.items())
    ]
    rows += [
        (frame.format(s, "周六的"), "neutral") for frame, s in product(frames, SUBJECTS.split())
    ]
    return [text for text, _ in rows], [label for _, label in rows]
