"""The rules that steps cite, read from `rules.toml`."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Rule:
    title: str
    citation: str
    statement: str  # prose with $...$ math


def _load() -> dict[str, Rule]:
    rules = {}
    for work, table in tomllib.loads(files(__package__).joinpath("rules.toml").read_text("utf-8")).items():
        for key, entry in table["rules"].items():
            numbered = f", {key.replace('-', ' ').capitalize()}" if key[-1].isdigit() else ""
            statement = " ".join(entry["statement"].split())
            rules[f"{work}/{key}"] = Rule(
                entry["title"], entry.get("cited_as") or table["cited_as"] + numbered, statement
            )
    return rules


RULES = _load()
