import pytest
from IPython.core.completer import provisionalcompleter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import causalwidgets as cw
from causalwidgets.identify.answer import METHODS
from causalwidgets.named.effects import EFFECTS
from causalwidgets.notebook.options import OPTIONS

CELL = '%%identify\nSmoking -> Tar -> "lung cancer"\nlatent Stress\n'
MEASURED = ["Smoking", "Tar", '"lung cancer"']


@pytest.fixture(scope="module")
def shell():
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_cell("%load_ext causalwidgets").raise_error()
    shell.user_ns.update(g=cw.Graph.parse("Age -> Dose"), Smog=1, gap=2)
    yield shell
    InteractiveShell.clear_instance()


def completions(shell, marked):
    with provisionalcompleter():
        return list(shell.Completer.completions(marked.replace("^", ""), marked.index("^")))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (CELL + "P(sm^", ["Smoking"]),
        (CELL + "P(^", MEASURED),
        (CELL + "P(Tar | ^)", [*MEASURED, "do("]),
        (CELL + "P(Tar |\n  d^", ["do("]),
        (CELL + "P(Tar | do(^))", MEASURED),
        (CELL + "E[Tar[S^", ["Smoking"]),
        (CELL + "P(Tar_{S^", ["Smoking"]),
        (CELL + "Tar->S^", ["Smoking", "Stress"]),
        (CELL + "la^", ["latent"]),
        (CELL + "P(Tar\nav^", ["available"]),
        (CELL + "available ^", ["observations", "do("]),
        (CELL + "available obs, do(T^", ["Tar"]),
        (CELL + "Tar [ex^]", ["exposure"]),
        (CELL + "ATE(Smoking -> Tar) - nd^", ["NDE("]),
        (CELL + "NDE(Smoking -> Tar ^", ["via", "from"]),
        (CELL + "NDE(Smoking -> Tar via ^", MEASURED),
        (CELL + "PSE(Smoking -> Tar a^", ["along"]),
        (CELL + "ATE(Smoking -> Tar, from 0 ^", ["to"]),
        (CELL + "adj^", ["adjustment(", "adjusts("]),
        (CELL + "q^", ["Q["]),
        (CELL + "Q[T^", ["Tar"]),
        (CELL + "separated(Tar, Smoking | St^", ["Stress"]),
        (CELL + "separated({Tar Sm^", ["Smoking"]),
        (CELL + "adjusts(Smoking -> Tar | ^", MEASURED),
        (CELL + "adjustment(Smoking -> Tar, ^", [*MEASURED, "require", "exclude"]),
        (CELL + "adjustment(Smoking -> Tar, require ^", MEASURED),
        (CELL + "frontdoor(Smoking -> Tar require Tar ^", ["exclude"]),
        (CELL + "subgraph(Tar, d^", ["do("]),
        ("%%identify\nP(Ta^ | do(\nA -> -> B\nC -- D\n{Tax Tar -> ", ["Tax", "Tar"]),
        ("%%identify\ndag { Tar [pos=1]\nTax -> B }\nP(Ta^", ["Tar", "Tax"]),
        ("%%identify --graph g\nDose -> Death\nP(D^", ["Dose", "Death"]),
        ("%%graph h\nAge -> B\nA^", ["Age"]),
        ("x = 1\nr = %identify --graph g P(Dose | do(A^", ["Age"]),
        ("%identify P(D^) --graph=g", ["Dose"]),
        ("%%identify --g^\nA -> B", ["--graph"]),
        ("%%identify --out r ^", [f"--{option}" for option in OPTIONS if option != "out"]),
        ("%%identify --graph ^", ["g"]),
        ("%identify --method ^", list(METHODS)),
    ],
)
def test_the_choices_fit_the_place(shell, marked, expected):
    assert [found.text for found in completions(shell, marked)] == expected


@pytest.mark.parametrize("typed", ["P(lu^)", 'P("lung c^)', 'P("lu^")', "P('lu^"])
def test_a_name_gets_its_quotes_once(shell, typed):
    (found,) = completions(shell, CELL + typed)
    text = (CELL + typed).replace("^", "")
    assert (text[: found.start] + found.text + text[found.end :]).rstrip(")") == CELL + 'P("lung cancer"'


@pytest.mark.parametrize("typed", ["P(pri^", "# Smo^", "P(Tar=Smo^"])
def test_with_no_choice_nothing_changes_and_python_stays_out(shell, typed):
    (found,) = completions(shell, CELL + typed)
    assert found.text == (CELL + typed)[found.start : found.end]


def test_every_named_effect_is_offered(shell):
    assert {f"{label}(" for label in EFFECTS} <= {found.text for found in completions(shell, CELL + "^")}


@pytest.mark.parametrize(
    ("marked", "expected"), [("Smo^", "Smog"), ("%%ident^", "%%identify"), (CELL + "\\beta^", "β")]
)
def test_the_rest_is_left_to_ipython(shell, marked, expected):
    assert expected in [found.text for found in completions(shell, marked)]


def test_the_cursor_may_stand_anywhere(shell):
    text = '%%identify --graph g\ndag { A [pos="0,1"] } }\nlatent {U}; available: do(*)\n(E_{a\'}[B] - PSE(A -> B, to'
    assert all(completions(shell, f"{text[:at]}^{text[at:]}") for at in range(11, len(text) + 1))


def test_a_long_cell(shell):
    edges = "".join(f"V{number} -> V{number + 1}\n" for number in range(5000))
    assert [found.text for found in completions(shell, f"%%identify\n{edges}P(V5000^")] == ["V5000"]
