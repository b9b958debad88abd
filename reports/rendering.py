"""Templates, and how numbers are written in them. Every value is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

UNKNOWN = "–"


def render(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(**values))


def whole(number: float | None) -> str:
    return UNKNOWN if number is None else f"{number:,.0f}"


def signed(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:+.2f}"


def percent(share: float | None) -> str:
    if share is None:
        return UNKNOWN
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def compact(number: float) -> str:
    number = float(f"{number:.3g}")
    for size, suffix in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if abs(number) >= size:
            return f"{number / size:g}{suffix}"
    return f"{number:g}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(whole=whole, signed=signed, compact=compact)
    return environment
