"""Finds and loads recipes, and reports a mistake with its place."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from crawlers.sites.recipes import schema
from crawlers.sites.recipes.schema import Recipe
from storage.errors import ReelpulseError
from storage.settings import Settings
from storage.tables import open_source

LARGEST_RECIPE = 100_000
_DEEPEST = 6


def recipe_paths(settings: Settings) -> dict[str, Path]:
    """By name, which is also the platform's name in the warehouse."""
    paths = sorted((settings.home / "recipes").glob("[!.]*"))
    return {path.stem.lower(): path for path in paths if path.suffix.lower() in {".yaml", ".yml"}}


def load_recipe(path: Path) -> Recipe:
    if not re.fullmatch(r"[\w.-]+", path.stem):
        raise ReelpulseError(f"{path}: name a recipe with letters, digits and dashes only.")
    if path.stat().st_size > LARGEST_RECIPE:
        raise ReelpulseError(f"{path} is over {LARGEST_RECIPE:,} bytes, too large for a recipe.")
    with open_source(path) as source, source.text() as stream:
        text = stream.read()
    lines: dict[tuple[str | int, ...], int] = {}
    try:
        # Composing keeps each value's line, and leaves every value as the text that was written.
        root = yaml.compose(text, yaml.SafeLoader)
        return Recipe.model_validate(_plain(root, (), lines, path) if root else {})
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ReelpulseError(
            f"{path}, line {line}: not valid YAML ({error.problem}). "
            "Indent with spaces, and put selectors and patterns in single quotes."
        ) from None
    except (yaml.YAMLError, RecursionError):
        raise ReelpulseError(f"{path} is not a YAML text file: save it as one.") from None
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling says more.
        problem = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
        place = tuple(part for part in problem["loc"] if part != "[key]")
        known = (place[:length] for length in range(len(place), 0, -1))
        line = next((lines[part] for part in known if part in lines), 1)
        name = ".".join(map(str, place)) or "the recipe"
        raise ReelpulseError(f"{path}, line {line}: {name} {_complaint(problem, place)}.") from None


def _plain(node: yaml.Node, place: tuple[str | int, ...], lines: dict[Any, int], path: Path) -> Any:
    # Aliases can repeat a few lines into billions of values.
    if len(place) > _DEEPEST or len(lines) > LARGEST_RECIPE // 10:
        raise ReelpulseError(f"{path}, line {node.start_mark.line + 1}: too much is nested here.")
    if isinstance(node, yaml.ScalarNode):
        return node.value
    is_list = isinstance(node, yaml.SequenceNode)
    values: dict[str | int, Any] = {}
    for position, entry in enumerate(node.value):
        head, value = (entry, entry) if is_list else entry
        key = position if is_list else str(head.value)
        lines[*place, key] = head.start_mark.line + 1
        if key in values:
            raise ReelpulseError(f"{path}, line {lines[*place, key]}: {key} is given twice.")
        values[key] = _plain(value, (*place, key), lines, path)
    return list(values.values()) if is_list else values


def _complaint(problem: Any, place: Sequence[str | int]) -> str:
    match problem["type"]:
        case "missing":
            return "is missing"
        case "extra_forbidden":
            sections = (Recipe, schema.VideoFields, schema.CounterFields, schema.Comments)
            keys = {key for one in (*sections, schema.Extraction) for key in one.model_fields}
            guesses = get_close_matches(str(place[-1]), keys - {str(place[-1])}, n=1)
            return "is not a key here" + (f"; perhaps {guesses[0]}" if guesses else "")
        case "value_error":
            return str(problem["ctx"]["error"])
        case "model_type" | "dict_type":
            return "must be a section of `key: value` lines"
        case _:
            return f"is wrong: {problem['msg']}"
