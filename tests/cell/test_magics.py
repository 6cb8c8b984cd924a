import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

import causalwidgets as cw

FRONT_DOOR = "Smoking -> Tar -> Cancer\nSmoking <-> Cancer\n"
QUERY = "P(Cancer | do(Smoking))"
MIME = "application/vnd.causalwidgets+json"


@pytest.fixture(scope="module")
def shell():
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.active_types = shell.display_formatter.format_types
    shell.run_cell("%load_ext causalwidgets").raise_error()
    shell.run_cell(f"%%graph g\n{FRONT_DOOR}").raise_error()
    yield shell
    InteractiveShell.clear_instance()


def run(shell, source):
    with capture_output() as captured:
        shell.run_cell(source).raise_error()
    return [output.data for output in captured.outputs]


@pytest.mark.parametrize(
    "source",
    [
        f"%%identify --out r\n{FRONT_DOOR}{QUERY}",
        f"%%identify --graph g --out=r  # --from above\n{QUERY}",
        f"%%identify –graph g —out r\n{QUERY}",
        f"%identify --graph g --out r {QUERY}",
        f"%identify {QUERY} --out r --graph g",
        f"r = %identify --graph g {QUERY}",
        f"%identify --out r Smoking -> Tar -> Cancer <-> Smoking; {QUERY}",
    ],
)
def test_each_form_gives_what_python_gives(shell, source):
    shell.user_ns.pop("r", None)
    run(shell, source)
    assert str(shell.user_ns["r"].formula) == str(cw.identify(FRONT_DOOR, QUERY).formula)


@pytest.mark.parametrize(
    ("option", "by_rules"),
    [("--method do-calculus", True), ("--method=do-calculus", True), ("--method c-factors", False), ("", False)],
)
def test_the_method_chooses_the_derivation(shell, option, by_rules):
    for source in (f"%%identify {option} --graph g --out r\n{QUERY}", f"r = %identify --graph g {option} {QUERY}"):
        shell.user_ns.pop("r", None)
        run(shell, source)
        assert any(step.rule.startswith("do-calculus/") for step in shell.user_ns["r"].steps) == by_rules


def test_each_query_is_shown_once(shell):
    outputs = run(shell, "%%identify --out both\nX -> Y; X <-> Y\nP(Y | do(X))\nP(X | do(Y))")
    assert [output[MIME]["answer"]["verdict"] for output in outputs] == ["not identifiable", "identifiable"]
    assert [result.identifiable for result in shell.user_ns["both"]] == [False, True]


def test_a_graph_is_drawn_and_kept(shell):
    (output,) = run(shell, "%%graph h\nA -> B")
    assert [node["name"] for node in output[MIME]["graph"]["nodes"]] == ["A", "B"]
    assert shell.user_ns["h"] == cw.Graph(directed=[("A", "B")])


def test_an_empty_graph_is_a_blank_canvas(shell):
    (output,) = run(shell, "%%graph h")
    assert output[MIME]["graph"]["nodes"] == []
    assert output[MIME]["cell"] == {"source": "%%graph h", "output": 0}


def test_only_a_cell_that_holds_its_whole_graph_can_be_edited(shell):
    source = f"\n%%identify  --out r \n{FRONT_DOOR}{QUERY}\n\n"
    assert run(shell, source)[0][MIME]["cell"]["source"] == source
    assert "cell" not in run(shell, f"%%identify --graph g\n{QUERY}")[0][MIME]
    assert "cell" not in run(shell, "get_ipython().run_cell_magic('graph', '', 'A -> B')")[0][MIME]


def test_edges_in_the_cell_add_to_a_graph_without_changing_it(shell):
    run(shell, f"%%identify --graph g --out r\nSmoking <-> Tar\n{QUERY}")
    assert not shell.user_ns["r"].identifiable
    assert shell.user_ns["g"] == cw.Graph.parse(FRONT_DOOR)


def test_names_are_never_expanded_or_taken_for_options(shell):
    run(shell, """%identify --out r "$g" -> "{1+1}" -> 'a --out b'; P("{1+1}" | do("$g"))""")
    assert shell.user_ns["r"].graph.nodes == ("$g", "{1+1}", "a --out b")


@pytest.mark.parametrize(
    ("source", "says"),
    [
        (f"%%identify\n{FRONT_DOOR}P(Cancr)", "Did you mean Cancer?\n  line 4: P(Cancr)\n            ^^^^^"),
        ("%%identify", "The cell is empty."),
        ("%%identify\n\n", "The cell is empty."),
        ("%%graph two names\nA -> B", "takes one Python name"),
        ("%%graph h\nA -> B -> A", "cycle"),
        (f"%%identify --grpah g\n{QUERY}", "Unknown option."),
        (f"%%identify --graph\n{QUERY}", "--graph needs the name"),
        (f"%%identify --out --graph g\n{QUERY}", "--out needs the name"),
        (f"%%identify --graph g --data nowhere\n{QUERY}", "no data frame called nowhere"),
        (f"%%identify --graph g --weights n\n{QUERY}", "with --data too"),
        (f"%%identify --out 1x\n{QUERY}", "--out needs the name"),
        (f"%%identify --graph g --graph g\n{QUERY}", "given twice"),
        (f"%%identify g\n{QUERY}", "takes only --graph, --data,"),
        (f"%%identify --method magic\n{QUERY}", "--method needs c-factors or do-calculus"),
        (f"%%identify --method\n{QUERY}", "--method needs c-factors or do-calculus"),
        ("%%identify --method do-calculus\nX -> Y\nPNS(X -> Y)", "Leave the method out.\n  line 3: PNS"),
        (f"%%identify --graph gg\n{QUERY}", "no graph called gg. Did you mean g?"),
        (f"%%identify --graph In\n{QUERY}", "not a causalwidgets graph"),
        (f"%identify {QUERY}", "has no graph"),
        ("%identify --graph g", "There is no query."),
    ],
)
def test_bad_input_fails_the_cell_with_a_message_and_no_traceback(shell, source, says):
    with capture_output() as captured:
        result = shell.run_cell(source)
    assert isinstance(result.error_in_exec, cw.CausalError)
    assert says in captured.stdout
    assert (captured.stdout + captured.stderr).strip() == str(result.error_in_exec)


def test_a_decomposition_shows_its_parts_and_uses_the_cells_sources(shell):
    outputs = run(shell, "%%identify --out r\nX -> M -> Y; X -> Y; X <-> Y\navailable do(*)\nTV(X -> Y via M)")
    assert len(outputs) == 4
    for output, label in zip(outputs, ["TV", "DE", "IE", "SE"], strict=True):
        assert label in output["text/plain"]
    assert shell.user_ns["r"].answer.sources.every


def counts(shell):
    """P(y=1 | x, z) is 0.2 + 0.3x + 0.4z, so the ATE is 0.3."""
    rows = [(z, x, y) for z in (0, 1) for x in (0, 1) for y in (0, 1)]
    sizes = [(300 if x == z else 100) * (lambda p: p if y else 1 - p)(0.2 + 0.3 * x + 0.4 * z) for z, x, y in rows]
    shell.user_ns["df"] = pd.DataFrame(rows, columns=["Z", "X", "Y"]).assign(**{"head count": sizes})
    return '%%identify --data df --weights "head count" --out r'


def test_data_give_an_estimate_under_the_formula(shell):
    (output,) = run(shell, f"{counts(shell)}\nZ -> {{X Y}}; X -> Y\nATE(X -> Y)")
    assert shell.user_ns["r"].findings["estimate"].value == pytest.approx(0.3)
    assert "ATE = 0.300 (95% interval" in output["text/plain"]
    assert "estimate" in output[MIME]["findings"]


def test_data_give_bounds_where_there_is_no_formula(shell):
    run(shell, f"{counts(shell)}\nX -> Y; X <-> Y\nATE(X -> Y)")
    bounds = shell.user_ns["r"].findings["bounds"]
    assert bounds.upper - bounds.lower == pytest.approx(1)


def test_a_fault_in_the_data_stops_the_run_and_keeps_the_derivation(shell):
    magic = counts(shell)
    shell.user_ns["df"].loc[0, "Y"] = None
    with capture_output() as captured:
        error = shell.run_cell(f"{magic}\nX -> Y\nATE(X -> Y)").error_in_exec
    assert "Add --missing drop" in str(error)
    assert captured.outputs[0].data[MIME]["answer"]["steps"]
    run(shell, f"{magic} --missing drop\nX -> Y\nATE(X -> Y)")
    assert shell.user_ns["r"].findings["estimate"].cautions


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("%%identify\ndag { Z [adjusted] Z -> X -> Y }\nP(Y | do(X))", "adjusted for"),
        ("%%graph\ndag { Z [adjusted] Z -> X -> Y }", "adjusted for"),
        ('%%graph\ndigraph { "<b>" [style=dashed]; "<b>" -> Y }', "<b>"),
    ],
)
def test_what_a_reader_leaves_out_is_a_note_above_the_card_at_every_run(shell, source, words):
    for _ in range(2):
        note, card = run(shell, source)
        assert words in note["text/plain"]
        assert "<b>" not in note["text/html"]
        assert MIME in card


def test_the_reason_for_no_estimate_is_shown_once(shell):
    magic = counts(shell)
    shell.user_ns["df"].loc[0, "Y"] = None
    with capture_output() as captured:
        shell.run_cell(f"{magic}\nX -> Y\nATE(X -> Y)")
    assert "--missing drop" in captured.outputs[0].data["text/plain"]
    assert "no estimate" in captured.stdout
    assert "--missing drop" not in captured.stdout


def test_each_viewer_gets_an_estimate_as_a_plot_or_a_table_and_rounded_alike(shell):
    (output,) = run(shell, f"{counts(shell)}\nZ -> {{X Y}}; X -> Y\nATE(X -> Y)")
    low, high = shell.user_ns["r"].findings["estimate"].interval
    plot, *rest = output[MIME]["findings"]["estimate"]["signed"]["blocks"]
    assert plot["intervals"][0]["caption"] == f"0.300 [{low:.3f}, {high:.3f}]"
    assert all(isinstance(block, str) for block in rest)
    assert "<th>estimate</th>" not in output["text/html"]
    assert shell.user_ns["r"].export("appendix").count(r"\begin{longtable}") == 1


def test_a_projection_follows_its_cell_and_is_not_edited_itself(shell):
    effect, projection = run(shell, "%%identify\nX <- U -> Y; latent U\nP(Y | do(X))\nprojection()")
    assert "derived" not in effect[MIME]["cell"]
    assert projection[MIME]["cell"]["derived"]
