"""Plain text from a fragment of HTML."""

from selectolax.lexbor import LexborHTMLParser


def text_of(html: str) -> str:
    tree = LexborHTMLParser(html)
    for line_end in tree.css("br, p"):
        line_end.insert_after("\n")
    return tree.text().strip()
