"""A tiny invented Wikipedia and Wikidata, as dumps."""

import json
from xml.sax.saxutils import escape, quoteattr

ENGLISH = {
    "Mercury (planet)": "A planet near the [[Sun]], inside [[Venus]]. It orbits quickly.",
    "Mercury (element)": "A liquid metal, used in a [[thermometer]].",
    "Mercury": "[[Mercury (planet)|Mercury]] or [[Mercury (element)]] {{disambiguation}}",
    "Sun": "The star of [[Mercury (planet)|Mercury]] and [[venus]]. <!-- [[Thermometer]] -->",
    "Venus": "Beyond [[Mercury_(planet)#Orbit|Mercury]]. [[File:V.png|thumb|By the [[Sun]]]]",
    "Orbit": "[[Venus]] and [[Mercury (planet)]] circle the [[Sun]]. [[fr:Orbite]]",
    "Thermometer": "It holds [[Quicksilver|mercury]].<ref>[[Sun]]</ref> [[Category:Tools]]",
    "Barometer": "Like [[thermometer]]s, it holds [[Mercury (element)|mercury]].",
    "Amalgam": "An alloy of [[Mercury (element)|mercury]], not for a [[thermometer]]. Sun or not.",
    "Lamp": "Some hold [[Mercury (element)|mercury]], and shine like the sun.",
    "Quicksilver": "#REDIRECT Mercury (element)",
}
CHINESE = {
    "水星": "离[[太阳]]最近的行星，在[[金星]]之内。",
    "太陽": "[[水星]]和[[金星]]绕着它转。",
    "金星": "在[[水星]]之外，也绕着[[太阳|-{zh-cn:日头;zh-tw:日頭}-]]转。",
    "轨道": "[[金星]]绕着[[太阳|日头]]转。",
}


def xml_dump(wiki, pages):
    def page(title, text):
        target = text.partition("#REDIRECT ")[2]
        redirect = f"<redirect title={quoteattr(target)}/>" if target else ""
        revision = f"<revision><text>{escape(text)}</text></revision>"
        return f"<page><title>{escape(title)}</title><ns>0</ns>{redirect}{revision}</page>"

    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
        f"<siteinfo><dbname>{wiki}</dbname></siteinfo>"
        "<page><title>Talk:Gossip</title><ns>1</ns></page>"
        f"{''.join(page(*each) for each in pages.items())}</mediawiki>"
    ).encode()


def item(qid, labels=(), sitelinks=(), **claims):
    def claim(value):
        rank = "deprecated" if value.startswith("-") else "normal"
        datavalue = {"value": {"entity-type": "item", "id": value.lstrip("-")}}
        return {"mainsnak": {"snaktype": "value", "datavalue": datavalue}, "rank": rank}

    unknown = {"mainsnak": {"snaktype": "somevalue"}, "rank": "normal"}
    return {
        "id": qid,
        "labels": {language: {"value": name} for language, name in dict(labels).items()} or [],
        "aliases": [],
        "sitelinks": {wiki: {"title": title} for wiki, title in dict(sitelinks).items()} or [],
        "claims": {name: [*map(claim, of.split()), unknown] for name, of in claims.items()} or [],
    }


ITEMS = [
    item("Q308", {"mul": "Hermes"}, {"enwiki": "Mercury (planet)", "zhwiki": "水星"}, P31="Q9001"),
    item("Q925", {"en": "mercury"}, {"enwiki": "Mercury (element)"}, P31="Q11344 -Q7889"),
    item("Q525", {"zh-hant": "太陽"}, {"enwiki": "Sun", "zhwiki": "太陽"}),
    item("Q9001", {"en": "inner planet"}, P279="Q634"),
    item("Q9002", {"en": "Mercury"}, {"enwiki": "Mercury"}, P31="Q4167410"),
]


def json_dump(items=ITEMS):
    return ("[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n").encode()
