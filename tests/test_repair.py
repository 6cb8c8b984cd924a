import pytest

import causalwidgets as cw


@pytest.mark.parametrize(
    ("graph", "query", "formula", "reason"),
    [
        (
            "Z -> {X Y}; X -> Y",
            "P(Y[X=0]=1 | X=1)",
            "sum_z P(Y=1 | X=0, z) P(z)",
            "Its term for Z is unconditional, and must be conditional on X=1. The rest is right.",
        ),
        (
            "X -> M -> Y; X -> Y",
            "E[Y[X=1, M=M[X=0]]]",
            "sum_m E[Y | X=1, m] P(m | X=1)",
            "Its term for M is conditional on X=1, and must be conditional on X=0. The rest is right.",
        ),
        ("X -> M -> Y; X -> Y", "E[Y[X=1, M=M[X=0]]]", "sum_m E[Y | X=0, m] P(m | X=1)", None),
    ],
)
def test_a_term_is_blamed_only_if_mending_it_makes_the_formula_right(graph, query, formula, reason):
    assert cw.identify(graph, query).check(formula).reason == reason
