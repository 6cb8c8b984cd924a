"""The rules that steps cite, read from the TOML files beside this one."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Example:
    """A call that applies a rule."""

    function: str | None  # in `causalwidgets.theory`; None is `identify`, whose derivation cites the rule
    arguments: tuple[str | list[str], ...]
    options: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Rule:
    title: str
    citation: str
    statement: str  # prose with $...$ math
    work: str  # the title of the paper, or of the group of rules
    number: str  # such as "Lemma 3", or empty
    example: Example
    source: str  # a key of `works.bib`, or empty
    place: str  # where in that work, or empty


def _load(name: str) -> dict[str, Rule]:
    rules = {}
    for work, table in tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8")).items():
        for key, entry in table["rules"].items():
            number = key.replace("-", " ").capitalize() if key[-1].isdigit() else ""
            citation = entry.get("cited_as") or ", ".join(filter(None, (table["cited_as"], number)))
            statement = " ".join(entry["statement"].split())
            example = Example(entry.get("function"), tuple(entry.get("example", ())), entry.get("options", {}))
            cited = entry.get("source", table.get("source", "")), entry.get("place", number)
            rules[f"{work}/{key}"] = Rule(entry["title"], citation, statement, table["title"], number, example, *cited)
    return rules


def bibtex(sources: Iterable[str]) -> str:
    """The entries of `works.bib` that have these keys."""
    wanted = set(sources)
    entries = files(__package__).joinpath("works.bib").read_text("utf-8").strip().split("\n\n")
    return "\n".join(entry + "\n" for entry in entries if entry[entry.index("{") + 1 : entry.index(",")] in wanted)


IDENTIFICATION = _load("rules")
RULES = IDENTIFICATION | _load("paths") | _load("implications")
