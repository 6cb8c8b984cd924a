"""Questions about the diagram itself, such as `separated(X, Y | Z)`. Each method's docstring is its rule."""

from __future__ import annotations

from typing import NamedTuple

from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Question
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.terms import DO, TermReader
from causalwidgets.syntax.tokens import ARROWS, BRACKETS, END, Tokens, is_name
from causalwidgets.variables import Term, Value


class Form(NamedTuple):
    function: str  # the method of a graph that answers it
    rule: str  # the method of the parser that reads its arguments
    example: str


QUESTIONS = {
    "separated": Form("separated", "separation", "separated(X, Y | Z)"),
    "adjustment": Form("adjustment_sets", "search", "adjustment(X -> Y, require A, exclude B)"),
    "optimal": Form("optimal_adjustment_set", "search", "optimal(X -> Y)"),
    "adjusts": Form("check_adjustment", "proposal", "adjusts(X -> Y | Z)"),
    "frontdoor": Form("front_door_sets", "search", "frontdoor(X -> Y)"),
    "instruments": Form("instruments", "effect", "instruments(X -> Y)"),
    "implications": Form("implications", "nothing", "implications()"),
    "ancestors": Form("ancestors", "responses", "ancestors(Y)"),
    "descendants": Form("descendants", "members", "descendants(X)"),
    "components": Form("c_components", "nothing", "components()"),
    "subgraph": Form("subgraph", "part", "subgraph(X, Y, do(X))"),
    "projection": Form("projection", "hidden", "projection(W)"),
    "q": Form("c_factor", "members", "Q[X, Y]"),
}
CLAUSES = ("require", "exclude")
Arguments = dict[str, tuple[str, ...] | tuple[Term[Value], ...]]


def begins_question(items: list[str], at: int) -> bool:
    return items[at].lower() in QUESTIONS and items[at + 1] == ("[" if items[at] in "Qq" else "(")


def parse_question(tokens: Tokens, diagram: Diagram) -> Question:
    """question = name "(" arguments ")" | "Q" "[" names "]" """
    form = QUESTIONS[tokens.items[0].lower()]
    parser = _Parser(tokens, diagram)
    parser.at, parser.form = 2, form
    arguments: Arguments = getattr(parser, form.rule)()
    parser.close(1, f'"{BRACKETS[tokens.items[1]]}", as in {form.example}')
    if tokens.items[parser.at] != END:
        raise tokens.expected("the end of the question", parser.at)
    return Question("counterfactual_ancestors" if "terms" in arguments else form.function, arguments)


def parse_terms(tokens: Tokens, diagram: Diagram) -> tuple[Term[Value], ...]:
    parser = _Parser(tokens, diagram)
    terms = parser.terms()
    if tokens.items[parser.at] != END:
        raise parser.unexpected('","')
    return terms


class _Parser(TermReader):
    form: Form

    def nothing(self) -> Arguments:
        return {}

    def members(self) -> Arguments:
        """members = names"""
        return {"of": self.listed()}

    def hidden(self) -> Arguments:
        """hidden = [ names ]"""
        return {"hide": self.listed(optional=True)}

    def separation(self) -> Arguments:
        """separation = group "," group [ "|" [ names ] ]"""
        x = self.group()
        if not self.take(","):
            raise self.unexpected(f'",", as in {self.form.example}')
        y = self.group()
        if self.items[self.at] == ",":
            raise self.tokens.error("Put several variables in braces: separated({A B}, {C D} | Z).", self.at)
        return {"x": x, "y": y, "given": self.conditions()}

    def effect(self) -> Arguments:
        """effect = names "->" names"""
        treatment = self.listed()
        if ARROWS.get(self.items[self.at]) != "->":
            raise self.unexpected(f'"->", as in {self.form.example}')
        self.at += 1
        return {"treatment": treatment, "outcome": self.listed()}

    def proposal(self) -> Arguments:
        """proposal = effect [ "|" [ names ] ]"""
        return self.effect() | {"adjusted": self.conditions()}

    def search(self) -> Arguments:
        """search = effect { [ "," ] ( "require" | "exclude" ) names }"""
        found = self.effect()
        while self.begins_clause(at := self.at + (self.items[self.at] == ",")):
            if (clause := self.items[at].lower()) in found:
                raise self.tokens.error(f'"{clause}" is given twice. List all its variables after one.', at)
            self.at = at + 1
            found[clause] = self.listed()
        return found

    def part(self) -> Arguments:
        """part = [ names ] [ [ "," ] "do" "(" names ")" ]"""
        found: Arguments = {} if self.begins_clause(self.at) else {"keep": self.listed()}
        self.take(",")
        if self.items[self.at] in DO and self.begins_clause(self.at):
            opening, self.at = self.at + 1, self.at + 2
            found["cut_into"] = self.listed()
            self.close(opening, '"," or ")"')
        return found

    def responses(self) -> Arguments:
        """responses = names | terms"""
        words = [item for item in self.items[2:] if is_name(item) and item[0].isalnum()]
        if "[" not in self.items and all(self.names.lookup(word, 2) or "_" not in word for word in words):
            return self.members()
        return {"terms": self.terms()}

    def terms(self) -> tuple[Term[Value], ...]:
        """terms = term { "," term }"""
        terms: list[Term[Value]] = []
        while not terms or self.take(","):
            terms.append(self.term(0)[0])
        return tuple(terms)

    def conditions(self) -> tuple[str, ...]:
        return self.listed(optional=True) if self.take("|") else ()

    def listed(self, optional: bool = False) -> tuple[str, ...]:
        """names = group { "," group }"""
        if optional and self.items[self.at] == ")":
            return ()
        found = self.group()
        while self.items[self.at] == "," and not self.begins_clause(self.at + 1):
            self.at += 1
            found += self.group()
        return found

    def group(self) -> tuple[str, ...]:
        """group = name | "{" { name [ "," ] } "}" """
        if self.items[self.at] != "{":
            return (self.variable(),)
        closing = self.tokens.closing(self.at)
        self.at += 1
        found = []
        while self.at < closing:
            found.append(self.variable())
            self.take(",")
        self.at += 1
        return tuple(found)

    def variable(self) -> str:
        variable, mark = self.names.resolve(self.name(self.at), self.at)
        if mark or self.items[self.at + 1] == "=":
            raise self.tokens.error(f"Write the variable here, {shown(variable)}, and not one of its values.", self.at)
        self.at += 1
        return variable

    def begins_clause(self, at: int) -> bool:
        """Whether a clause begins here, and not a variable that is spelled like its first word."""
        word, after = (*self.items[at : at + 2], END, END)[:2]
        return (word.lower() in CLAUSES and (is_name(after) or after == "{")) or (word in DO and after == "(")
