"""Reads Bilibili's danmaku files, XML and protobuf, as tables."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from crawlers.importers.layout import UnknownTableError
from crawlers.sites.bilibili.ids import PLATFORM
from crawlers.sites.bilibili.segments import decode_segment
from storage.errors import ReelpulseError
from storage.tables import Cell, Damage, Source, Table
from storage.tables.table import Row

PROTOBUF_SUFFIXES = {".pb", ".so", ".bin", ".protobuf"}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_COLUMNS = ["platform", "cid", "text", "mode", "sent_at", "sender", "danmaku_id"]
# Savers name a segment after its part, as in 1660054944-0.pb.
_PART_IN_NAME = re.compile(r"(\d{4,})(?:[-_]\d{1,3})?\.")
_XML_OPENING = re.compile(r"<(?:\?xml|!DOCTYPE(?! (?i:html))|i[\s>])")
# Real files hold control characters and unescaped marks, which no XML parser accepts.
_NEEDS_MENDING = re.compile(
    r"""(?P<intact><!\[CDATA\[.*?(?:\]\]>|\Z))
    | (?P<mark>&(?!(?:lt|gt|amp|quot|apos|\#\d{1,7}|\#x[0-9a-fA-F]{1,6});)|<(?![A-Za-z/!?]))
    | &\#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcefBCEF]|1[0-9a-fA-F]));
    """,
    re.VERBOSE | re.DOTALL,
)


def is_xml(source: Source) -> bool:
    return source.suffix == ".xml" or bool(_XML_OPENING.match(source.opening))


def read_protobuf(source: Source) -> Table:
    source.require_document_size()
    try:
        items = decode_segment(source.head(-1))
    except ValueError:
        raise ReelpulseError("it is not a whole danmaku segment: download it again.") from None
    named_part = _part_in_name(source)
    rows: Iterator[list[Cell]] = (
        [
            *(PLATFORM, item["cid"] or named_part, item["text"], item["mode"], item["sent"]),
            *(item["sender"], item["id"] or None, item["offset_ms"], item["weight"] or None),
        ]
        for item in items
    )
    return Table([*_COLUMNS, "offset_ms", "weight"], enumerate(rows, start=1), "item")


def read_xml(source: Source) -> Table:
    """The XML's weight is left out, because it is on another scale than the segments'."""
    source.require_document_size()
    return Table([*_COLUMNS, "offset_seconds"], _XmlRows(source).rows(), "item")


def _part_in_name(source: Source) -> str | None:
    match = _PART_IN_NAME.match(source.path.name)
    return match[1] if match else None


def _mend(match: re.Match[str]) -> str:
    return match["intact"] or {"&": "&amp;", "<": "&lt;"}.get(match["mark"], "")


class _XmlRows:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._part_id = _part_in_name(source)
        self._root: str | None = None
        self._parameters = ""
        self._text: list[str] = []
        self._items: list[tuple[str, str]] = []

    def rows(self) -> Iterator[Row]:
        with self._source.text() as text:
            document = NOT_IN_XML.sub("", text.read().lstrip())
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = self._refuse_entity
        try:
            parser.Parse(_NEEDS_MENDING.sub(_mend, document), True)
        except expat.ExpatError as error:
            raise ReelpulseError(f"it is not whole XML ({error}): download it again.") from None
        if not self._items and self._root != "i":
            raise UnknownTableError('it is XML with no <d p="..."> danmaku: check the file.')
        for number, (parameters, words) in enumerate(self._items, start=1):
            yield number, self._cells(parameters.split(","), words)

    def _cells(self, parameters: list[str], words: str) -> list[Cell] | Damage:
        if len(parameters) < 4:
            return Damage("the attribute p is missing or cut short")
        offset, mode, _size, _colour, sent, _pool, sender, own_id = [*parameters, *[""] * 4][:8]
        # Recorders of live streams write 0 for every id.
        own_id = "" if own_id.strip() == "0" else own_id
        return [PLATFORM, self._part_id, words, mode, sent, sender, own_id, offset]

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        self._root = self._root or name
        if name in {"d", "chatid"}:
            self._text.clear()
            self._parameters = attributes.get("p", "")

    def _end(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        if name == "d":
            self._items.append((self._parameters, "".join(self._text)))
        elif name == "chatid":
            self._part_id = "".join(self._text).strip().lstrip("0") or self._part_id

    def _refuse_entity(self, *declaration: object) -> None:
        raise ReelpulseError(
            "it declares XML entities, which can expand without limit and which no danmaku file "
            "has: remove its DOCTYPE."
        )
