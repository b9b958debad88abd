"""A chart as a PNG, for mail readers, which show no SVG."""

from importlib import resources
from typing import NamedTuple
from xml.etree import ElementTree

import resvg_py
from markupsafe import Markup

# Bundled, since a server may have no font. It draws only the axes: the words stay text.
_FONT = resources.files("font_roboto") / "files" / "Roboto-Regular.ttf"


class Picture(NamedTuple):
    title: str
    png: bytes
    # Each series' name and colour.
    legend: list[tuple[str, str]]


def picture_of(chart: Markup) -> Picture:
    caption, drawing, legend = ElementTree.fromstring(chart)
    # Larger type than a page's, since a picture cannot adapt to a phone.
    drawing.attrib |= {"font-family": "Roboto", "font-size": "15"}
    drawing.set("xmlns", "http://www.w3.org/2000/svg")
    png = resvg_py.svg_to_bytes(
        ElementTree.tostring(drawing, encoding="unicode"),
        background="#fff",
        zoom=2,
        skip_system_fonts=True,
        font_files=[str(_FONT)],
    )
    keys = [(swatch.tail or "", swatch[0].attrib["fill"]) for (swatch,) in legend]
    return Picture(caption.text or "", png, keys)
