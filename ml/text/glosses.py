"""Puts into words the plain emoji that Chinese comments use too seldom for a model to learn."""

_GLOSSES = {
    ord(emoji): gloss
    for gloss, emojis in {
        "气死了": "😡😠🤬😤💢",
        "太差了": "👎🖕💩",
        "恶心": "🤮🤢",
        "无语": "🙄😒😑",
        "难过": "😞😔😟🙁☹😢😣😖😫😩💔",
        "好可怕": "😱😨😰",
        "开心": "😀😃😄😁😆😊☺🥳🤗",
        "好喜欢": "😘😻🤩💕💖💗💓💞💘💙💚💛💜🧡",
        "太棒了": "💯🙌🏆",
    }.items()
    for emoji in emojis
}


def spelled_out(text: str) -> str:
    """The text with words in place of each such emoji."""
    return text.translate(_GLOSSES)
