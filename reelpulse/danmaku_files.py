"""Reads a file's danmaku for the `danmaku` commands, and writes them back without the noise."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from xml.etree import ElementTree

from crawlers.importers.danmaku_files import NOT_IN_XML, PROTOBUF_SUFFIXES, is_xml
from crawlers.importers.options import ImportOptions, Kind
from crawlers.importers.reading import records_in
from ml.danmaku.denoiser import Remark
from storage.errors import ReelpulseError
from storage.records import Danmaku, Refusal
from storage.settings import Settings
from storage.tables import open_source
from storage.tables.workbooks import is_workbook

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_OLD_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
# The first two alternatives step over what only looks like a danmaku.
_ELEMENT = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?\]\]>
    | (?P<danmaku><(?:\w+:)?d(?:\s[^>]*?)?
        (?:/>|>(?:<!\[CDATA\[.*?\]\]>|.)*?</(?:\w+:)?d\s*>)\s*)""",
    re.DOTALL | re.VERBOSE,
)
_REFUSED_ITEM = re.compile(r"item (\d+):")
_SCROLLING, _USUAL_SIZE, _WHITE = 1, 25, 0xFFFFFF


@dataclass(frozen=True)
class DanmakuFile:
    path: Path
    danmaku: list[Danmaku]
    refusals: list[Refusal]

    @classmethod
    def read(cls, path: Path, settings: Settings) -> Self:
        rows = list(records_in(path, ImportOptions(kind=Kind.DANMAKU), settings.timezone))
        danmaku = [row for row in rows if isinstance(row, Danmaku)]
        return cls(path, danmaku, [row for row in rows if isinstance(row, Refusal)])

    def remarks(self) -> list[Remark]:
        return [
            Remark(row.text, (row.video_id, row.part, row.part_id), row.offset_ms, row.mode)
            for row in self.danmaku
        ]

    def write_cleaned(self, target: Path, is_noise: Sequence[bool]) -> None:
        """Write Bilibili's XML. From an XML file, all but the noise is copied as it stands."""
        if not self.path.is_file():
            raise ReelpulseError("A pipe cannot be read twice: give --cleaned-xml a saved file.")
        if target.exists() and target.samefile(self.path):
            raise ReelpulseError(f"--cleaned-xml would overwrite {self.path}: give another name.")
        with open_source(self.path) as source:
            is_binary = is_workbook(source) or source.suffix in PROTOBUF_SUFFIXES
            if not is_binary and is_xml(source):
                with source.text() as text:
                    body = self._without_noise(_OLD_DECLARATION.sub("", text.read()), is_noise)
            else:
                body = self._as_xml(is_noise)
        target.write_text(_DECLARATION + body, encoding="utf-8", newline="")

    def _without_noise(self, document: str, is_noise: Sequence[bool]) -> str:
        elements = [match for match in _ELEMENT.finditer(document) if match["danmaku"]]
        unread = {
            int(number) for row in self.refusals for number in _REFUSED_ITEM.findall(row.reason)[:1]
        }
        read = [match for number, match in enumerate(elements, start=1) if number not in unread]
        if len(read) != len(is_noise):
            raise ReelpulseError(f"{self.path} has <d> tags that are no danmaku: remove them.")
        doomed = {match.start() for match, noisy in zip(read, is_noise, strict=True) if noisy}
        return _ELEMENT.sub(lambda match: "" if match.start() in doomed else match[0], document)

    def _as_xml(self, is_noise: Sequence[bool]) -> str:
        if len({remark.pool for remark in self.remarks()}) > 1:
            raise ReelpulseError(f"{self.path} holds several videos: clean one at a time.")
        root = ElementTree.Element("i")
        for row, noisy in zip(self.danmaku, is_noise, strict=True):
            if row.offset_ms is None:
                raise ReelpulseError(
                    f"A player cannot place {row.text[:30]!r}: give it an offset_ms."
                )
            if not noisy:
                sent = int(row.sent_at.timestamp()) if row.sent_at else 0
                own_id = row.danmaku_id if row.danmaku_id.isdecimal() else 0
                style = f"{row.mode or _SCROLLING},{_USUAL_SIZE},{_WHITE}"
                parameters = f"{row.offset_ms / 1000:.3f},{style},{sent},0,0,{own_id}"
                ElementTree.SubElement(root, "d", p=parameters).text = NOT_IN_XML.sub("", row.text)
        ElementTree.indent(root, "")
        return "\n" + ElementTree.tostring(root, encoding="unicode") + "\n"
