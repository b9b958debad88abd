"""Finds an article's links and its prose. Only counts are taken, so no full parser is needed."""

import html
import re
from collections.abc import Iterator

_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(ref|math|nowiki)\b[^<>]*(?<!/)>.*?(?:</\1>|\Z)", re.S)
# The innermost brackets, so that a link in a picture's caption counts.
_LINK = re.compile(r"\[\[([^\[\]|{}<>\n]+)(?:\|([^\[\]\n]*))?\]\]([a-z]*)")
# Namespaces, other projects and other languages. Titles such as `Alien: Covenant` stay.
_NOT_AN_ARTICLE = re.compile(
    r":|[a-z-]{1,12}:|(?i:file|image|media|category|template|wikipedia|wp|help|portal|special"
    r"|wikt|wiktionary|wikisource|commons|draft|module|(?:\w+ )?talk|user"
    r"|文件|檔案|档案|图像|圖像|分类|分類|模板|维基百科|維基百科|帮助|幫助)\s*:"
)
_VARIANTS = re.compile(r"-\{(?:[A-Za-z]\|)?(?:\s*zh[a-z-]*:([^;{}]*)[^{}]*|([^{}]*))\}-")
_TEMPLATE = re.compile(r"\{\{[^{}]*\}\}")
_MARKUP = re.compile(r"<[^<>]*>|'{2,}")
_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?:(?:[\w ]+ )?disambiguation|disambig|dab|hndis|geodis|消歧[义義]页?)\s*[|}]", re.I
)


def is_disambiguation(wikitext: str) -> bool:
    return bool(_DISAMBIGUATION.search(wikitext))


def visible(wikitext: str) -> str:
    """Without comments and footnotes, and with the first of each set of Chinese variants."""
    return html.unescape(_VARIANTS.sub(r"\1\2", _HIDDEN.sub("", wikitext)))


def links_in(text: str) -> Iterator[tuple[str, str]]:
    """The title that each link leads to, and the words that it shows."""
    for target, words, ending in _LINK.findall(text):
        if not _NOT_AN_ARTICLE.match(target.lstrip()) and (title := normal_title(target)):
            yield title, (words or target) + ending


def prose_of(text: str) -> str:
    worded = _LINK.sub(lambda link: (link[2] or link[1]) + link[3], text)
    return _MARKUP.sub("", _TEMPLATE.sub("\n", _TEMPLATE.sub("", worded)))


def normal_title(target: str) -> str:
    title = " ".join(target.partition("#")[0].replace("_", " ").split())
    return title[:1].upper() + title[1:]
