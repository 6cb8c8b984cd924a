"""A widget's state as a cell's text, which is what edits by hand work on."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from causalwidgets.errors import CausalError
from causalwidgets.expr.text import constant_text, name_text, source_text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.query import Event, Probability, Quantity, Query, Sources
from causalwidgets.render.plain import graph_text
from causalwidgets.syntax.cell import read_query
from causalwidgets.variables import Constant, Symbol, Term, Value, subterms

OUT = "subject"  # the variable that running the text assigns


def graph_source(diagram: Diagram) -> str:
    return f"%%graph {OUT}\n{_statements(diagram)}"


def answer_source(answer: Answer, query: str) -> str:
    # A query alone may run over several lines, but in a cell each line is a statement.
    line = query if query.isprintable() else query_text(answer.query, answer.diagram)
    head = f"%%identify --out {OUT} --method {answer.method}"
    return f"{head}\n{_statements(answer.diagram)}\navailable {sources_text(answer.sources)}\n{line}"


def _statements(diagram: Diagram) -> str:
    """Every node comes first, which keeps their order and so the layout."""
    lines = []
    for node in diagram.nodes:
        marks = ["exposure"] * (node in diagram.exposures) + ["outcome"] * (node in diagram.outcomes)
        if node in diagram.positions:
            marks.append('pos="{},{}"'.format(*diagram.positions[node]))
        lines.append(name_text(node) + f" [{', '.join(marks)}]" * bool(marks))
    return "\n".join([*lines, graph_text(diagram)])


def sources_text(sources: Sources) -> str:
    listed = list(map(source_text, sources.experiments))
    return ", ".join([each for each in listed if each != "observations"] + ["do(*)"] if sources.every else listed)


def query_text(query: Query, diagram: Diagram) -> str:
    """Text that reads as this query. A named effect whose brief form does not is written out, as its definition."""
    writer = _Writer(diagram)
    for text in writer.named(query):
        try:
            if read_query(text, diagram) == query:
                return text
        except CausalError:
            continue
    terms = " ".join(f"{'+' if sign > 0 else '-'} {writer.quantity(quantity)}" for sign, quantity in query.terms)
    return terms.removeprefix("+ ")


class _Writer:
    def __init__(self, diagram: Diagram) -> None:
        self.symbols = diagram.symbols

    def named(self, query: Query) -> Iterator[str]:
        """The ways in which a named effect may have been typed, shortest first."""
        if query.name is None:
            return
        quantities = [quantity for asked in (query, *query.parts) for _, quantity in asked.terms]
        terms = [each.events[0][0] if isinstance(each, Probability) else each.term for each in quantities]
        first = quantities[0]
        outcomes = [name_text(terms[0].variable)]
        if isinstance(first, Probability):
            outcomes.append(f"{outcomes[0]}={self.value(first.events[0][1])}")
        yield from (f"{query.name.label}({outcome})" for outcome in outcomes)
        world = max((term.world for term in terms), key=len)
        if not world:
            return
        treatment = world[0][0]
        held = ", ".join(name_text(name) if isinstance(to, Term) else self.setting(name, to) for name, to in world[1:])
        used = [term.world[0][1] for term in subterms(terms) if term.world]
        used += [to for term, to in first.given if term == Term(treatment)]
        values = dict.fromkeys(self.value(to) for to in used if not isinstance(to, Term))
        levels = ["", *(f", from {old} to {new}" for old, new in permutations(values, 2))]
        given = self.events(tuple(e for e in first.given if e[0].variable not in (treatment, terms[0].variable)))
        for outcome, via, level in product(outcomes, ("", f" via {held}"), levels):
            yield f"{query.name.label}({name_text(treatment)} -> {outcome}{via}{level}{f' | {given}' * bool(given)})"

    def quantity(self, quantity: Quantity) -> str:
        do = ", ".join(self.setting(name, to) for name, to in quantity.do)
        conditions = ", ".join(filter(None, [do and f"do({do})", self.events(quantity.given)]))
        rest = f" | {conditions}" * bool(conditions)
        if isinstance(quantity, Probability):
            return f"P({self.events(quantity.events)}{rest})"
        return f"E[{self.term(quantity.term)}{rest}]"

    def events(self, events: tuple[Event, ...]) -> str:
        return ", ".join(self.term(term) + self.equals(term.variable, to) for term, to in events)

    def term(self, term: Term[Value]) -> str:
        settings = ", ".join(self.setting(name, to) for name, to in term.world)
        return name_text(term.variable) + f"[{settings}]" * bool(settings)

    def setting(self, name: str, to: Value | Term[Value]) -> str:
        return name_text(name) + (f"={self.term(to)}" if isinstance(to, Term) else self.equals(name, to))

    def equals(self, variable: str, value: Value) -> str:
        """A bare variable takes its own symbol."""
        return "" if value == Symbol(self.symbols[variable]) else f"={self.value(value)}"

    def value(self, value: Value) -> str:
        return constant_text(value) if isinstance(value, Constant) else name_text(value.name)
