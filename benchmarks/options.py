"""What a suite is asked to measure."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from benchmarks.families import Case, Family
from benchmarks.harness import Limits


@dataclass(frozen=True)
class Options:
    families: Mapping[str, Family]
    sizes: Sequence[int]
    limits: Limits
    peers: bool  # whether other tools are measured too

    def cases(self) -> Iterator[tuple[str, int, Case]]:
        """Each family at each size, from the smallest up."""
        for name, family in self.families.items():
            for size in sorted(self.sizes):
                yield name, size, Case.of(family, size)
