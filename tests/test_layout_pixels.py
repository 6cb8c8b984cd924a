"""Positions in pixels, as the editor writes them."""

import random
from itertools import combinations

import pytest

from causalwidgets.graph.layout import lay_out


def places(nodes, layout):
    return {name: (pill.centre.real, pill.centre.imag) for name, pill in zip(nodes, layout.pills, strict=True)}


@pytest.mark.parametrize("seed", range(40))
def test_a_layout_that_is_written_down_comes_back_exactly(seed):
    rng = random.Random(seed)
    nodes = [f"{'long name ' * rng.choice([0, 0, 1, 2])}{n}" for n in range(rng.randint(1, 25))]
    directed = [pair for pair in combinations(nodes, 2) if rng.random() < 2 / len(nodes)]
    shifted = {name: (x - 300, y + 7) for name, (x, y) in places(nodes, lay_out(nodes, directed)).items()}
    assert places(nodes, lay_out(nodes, directed[1:], positions=shifted)) == shifted


def test_only_the_node_whose_name_has_outgrown_its_room_moves():
    given = {"X": (0, 0), "blood pressure": (50, 0), "Y": (200, 0)}
    layout = lay_out(list(given), positions=given)
    x, wide, y = layout.pills
    assert (x.centre, y.centre) == (0, 200)
    assert 0 < abs(wide.centre - 50) < 60
    assert wide.distance(x.centre) > x.width / 2


def test_small_whole_numbers_are_not_pixels():
    x, y = lay_out("XY", [("X", "Y")], positions={"X": (0, 0), "Y": (2, 0)}).pills
    assert (y.centre - x.centre).real > 100


def test_a_node_typed_in_among_dragged_ones_leaves_their_figure_as_it_is():
    x, y, _ = lay_out("XYZ", [("X", "Y"), ("Y", "Z")], positions={"X": (0, 0), "Y": (170, 30)}).pills
    assert y.centre - x.centre == 170 + 30j
