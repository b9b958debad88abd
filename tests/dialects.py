"""Invented audiences who share a few plain words, and each have slang of their own."""

import random

PLAIN = {
    "positive": ["喜欢", "不错", "支持", "优秀", "感谢"],
    "negative": ["讨厌", "失望", "恶心", "糟糕", "难受"],
    "neutral": ["请问", "时间", "地址", "名字", "记录"],
}
ANIME = {
    "positive": ["作画", "声优", "主角"],
    "negative": ["剪辑", "字幕", "片尾"],
    "neutral": ["周六", "原作", "预告"],
}
COOKING = {
    "positive": ["砂锅", "蒸笼", "面粉"],
    "negative": ["铁板", "菜刀", "酱油"],
    "neutral": ["厨房", "市场", "早上"],
}
FILLERS = [
    "今天",
    "这个",
    "这次",
    "刚才",
    "视频",
    "里面",
    "那个",
    "大家",
    "这里",
    "后面",
    "前面",
    "最后",
]


def invented_comments(slang, count, classes=("positive", "negative")):
    """Texts and labels. Every text has slang, and two in three have a plain word too."""
    chance = random.Random(0)
    labels = [chance.choice(classes) for _ in range(count)]
    texts = [
        "，".join(
            chance.sample(FILLERS, 2)
            + chance.sample(slang[label], chance.randint(1, 2))
            + chance.sample(PLAIN[label], chance.randint(0, 2))
        )
        for label in labels
    ]
    return texts, labels
