"""Formulas as people type them, such as `sum_z P(Y | X, Z) P(Z)`. A method's docstring is its rule of the grammar."""

from __future__ import annotations

import re
from typing import NamedTuple

from causalwidgets.errors import CausalError
from causalwidgets.expr.plain import Plain
from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Query, Setting
from causalwidgets.syntax.effects import LABELS
from causalwidgets.syntax.factors import Factor, FactorReader
from causalwidgets.syntax.names import Names, shown
from causalwidgets.syntax.notation import FRACTION, SUM, TIMES, plain_notation
from causalwidgets.syntax.queries import EXPECTATION, PROBABILITY
from causalwidgets.syntax.terms import DO
from causalwidgets.syntax.tokens import BRACKETS, END, SIGNS, Tokens, clip, is_name, is_quoted, is_word
from causalwidgets.variables import Constant, Symbol, Value

MAX_LENGTH = 20_000
MAX_FACTORS = 5_000  # with named parts written out
EXAMPLE = "sum_z P(Y | X, Z) P(Z)"
OTHER_QUERY = 'What stands before "=" is not the query that was asked.'

_SUMS = (SUM, "Σ", "sum", "Sum", "SUM")
_DECIMAL = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


class Typed(NamedTuple):
    plain: Plain
    factors: tuple[Factor, ...]  # every probability and expectation, with named parts written out
    left: tuple[Plain, int] | None  # a formula that stands before "=", and its last token
    tokens: Tokens

    def quote(self, factor: Factor) -> str:
        span = self.tokens.span(*factor.place)
        return clip(" ".join(span.source[span.start : span.end].split()))


def read_formula(text: str, diagram: Diagram, query: Query) -> Typed:
    """Read a formula that is offered as the answer to a query."""
    if len(text) > MAX_LENGTH:
        raise CausalError(f"The formula has {len(text):,} characters. The limit is {MAX_LENGTH:,}.")
    tokens = plain_notation(Tokens(text), {*diagram.symbols, *diagram.symbols.values()})
    if tokens.items[0] == END:
        raise CausalError(f"The formula is empty. Type one such as {EXAMPLE}")
    return _Parser(_spaced(tokens, diagram), diagram, query).formula(query)


def _spaced(tokens: Tokens, diagram: Diagram) -> Tokens:
    """Take `1-P`, `2P` and `sum_zP` apart, and join `P` to `_x`, unless the graph's names say otherwise."""
    names = Names(tokens, diagram)
    items = tokens.items
    placed: list[tuple[str, int]] = []
    for at, token in enumerate(items[:-1]):
        pieces = [token]
        braced_sum = token[-1:] == "_" and token[:-1] in _SUMS and items[at + 1] == "{"
        if is_word(token) and (braced_sum or not names.reads(token, at)) and not _DECIMAL.fullmatch(token):
            pieces = []
            if (number := _DECIMAL.match(token)) and items[at - 1] != "=":
                pieces, token = [number[0]], token[number.end() :]
                if token.startswith("-"):
                    pieces, token = [*pieces, "-"], token[1:]
            head, underscore, index = token.partition("_")
            if underscore and (head in _SUMS or (not head and placed and placed[-1][0] == SUM)):
                pieces += [SUM] * bool(head)
                run_on = index[-1:] in ("P", "E") and items[at + 1] in ("(", "[") and not names.lookup(index, at)
                pieces += [index[:-1], index[-1]] if run_on else [index]
            elif token in _SUMS:
                pieces.append(SUM)
            elif underscore and not head and placed and placed[-1][0] in (*PROBABILITY, *EXPECTATION):
                pieces.append(placed.pop()[0] + token)
            else:
                pieces.append(token)
        placed += [(piece, at) for piece in pieces if piece]
    return tokens.rewritten(placed, len(items) - 1)


class _Parser(FactorReader):
    parts: dict[str, int]  # where each named part's definition goes on after its name
    opened: tuple[str, ...] = ()  # the named parts being read
    read = 0

    def formula(self, query: Query) -> Typed:
        """formula = [ query "=" ] expression [ "where" { part [ "(" indices ")" ] "=" expression } ]"""
        items, left = self.items, None
        self.find_parts()
        if items[0].lower() in LABELS and items[1] in ("=", "(") and items[0] not in self.parts:
            if items[1] == "(":
                same = self.named().terms == query.terms
            else:
                same, self.at = query.name is not None and query.name.label == LABELS[items[0].lower()], 1
            if not same:
                raise self.tokens.error(OTHER_QUERY, 0, self.at - 1)
            if not self.take("="):
                raise self.unexpected('"=" and a formula')
            root = self.expression(0)
        else:
            root = self.expression(0)
            if self.take("="):
                left = self.finish(root), self.at - 2
                root = self.expression(0)
        self.end()
        factors = tuple(self.factors)
        return Typed(self.finish(root), factors, left, self.tokens)

    def find_parts(self) -> None:
        items, at, defining = self.items, 0, False
        self.parts = {}
        while items[at] != END:
            if items[at] in BRACKETS:
                at = self.tokens.closing(at)
            elif defining and self.defines(at) and self.parts.setdefault(items[at], at + 1) != at + 1:
                raise self.tokens.error(f"{clip(items[at])} is defined twice.", at)
            defining |= items[at] == "where"
            at += 1

    def defines(self, at: int) -> bool:
        """Whether a named part's definition begins here."""
        items = self.items
        if not is_word(items[at]) or items[at] in (*PROBABILITY, *EXPECTATION):
            return False
        return items[self.tokens.closing(at + 1) + 1 if items[at + 1] == "(" else at + 1] == "="

    def at_definition(self) -> bool:
        token = self.items[self.at]
        return self.parts.get(token) == self.at + 1 or (token == "where" and bool(self.parts))

    def end(self) -> None:
        while self.items[self.at] in (",", ";", "."):
            self.at += 1
        if self.items[self.at] != END and not self.at_definition():
            raise self.unexpected("the end of the formula")

    def expression(self, depth: int) -> int:
        """expression = [ sign ] product { sign product }"""
        terms: list[tuple[int, int]] = []
        while not terms or self.items[self.at] in SIGNS:
            terms.append((self.sign(), self.product(depth)))
        return self.added(terms)

    def product(self, depth: int) -> int:
        """product = factor { [ "*" | "/" ] factor }. A "/" divides by the next factor alone."""
        args = [self.factor(depth)]
        while True:
            token = self.items[self.at]
            if self.take("/"):
                args[-1] = self.node(op="ratio", args=[args[-1], self.factor(depth)])
            elif self.take(TIMES) or (
                (is_name(token) or token in (*BRACKETS, SUM, FRACTION)) and not self.at_definition()
            ):
                args.append(self.factor(depth))
            else:
                return self.joined("product", args)

    def factor(self, depth: int) -> int:
        """factor = sum | group | "\\frac" group group | part | probability | expectation | indicator | amount"""
        items, start = self.items, self.at
        token = items[start]
        self.read += 1
        if self.read > MAX_FACTORS:
            raise self.tokens.error(f"Written out, the formula is past the limit of {MAX_FACTORS:,} factors.", start)
        if token == SUM:
            return self.summed(depth)
        if token in BRACKETS:
            return self.group(depth)
        if self.take(FRACTION):
            return self.node(op="ratio", args=[self.group(depth), self.group(depth)])
        if token in self.parts:
            return self.part(depth)
        if not is_name(token):
            raise self.unexpected("a probability, a sum or a number")
        head, after = token.partition("_")[0], items[start + 1]
        is_value = self.names.lookup(token, start) is not None
        if head in (*PROBABILITY, *EXPECTATION) and not self.is_index(token) and (after in BRACKETS or not is_value):
            return self.quantities()
        if token in DO and after == "(":
            raise self.tokens.error('do(...) belongs inside a probability, after the "|".', start)
        if token == "1" and after == "[" and "=" in items[start + 3 : start + 5] and items[start + 3] not in BRACKETS:
            return self.indicator()
        if after == "(" and not is_value and not _DECIMAL.fullmatch(token):
            advice = 'Write a probability as P(...), or define it after "where".'
            raise self.tokens.error(f"{clip(token)}(...) has no meaning here. {advice}", start)
        variable, value = self.amount()
        if isinstance(value, Symbol):
            return self.node(op="value", of=self.datum(variable, value))
        if isinstance(value.value, str):
            raise self.tokens.error("A label is not a number, so it cannot be a factor.", start)
        return self.node(op="number", value=float(value.value))  # machine integers would wrap around

    def is_index(self, token: str) -> bool:
        """Whether `p` or `e` is a summed value that multiplies a bracket, as in `sum_e e [P(e) - P(e | x)]`."""
        inside = self.items[self.at + 2 : self.at + 4]
        return (
            token in self.bound and self.items[self.at + 1] == "[" and (SUM in inside or not {*inside}.isdisjoint("(["))
        )

    def group(self, depth: int) -> int:
        """group = "(" expression ")" | "[" expression "]" | "{" expression "}" """
        opening = self.at
        if self.items[opening] not in BRACKETS:
            raise self.unexpected('"{"')
        self.deepen(depth, "Brackets and sums")
        inside = self.expression(depth + 1)
        self.close(opening, f'"{BRACKETS[self.items[opening]]}"')
        return inside

    def summed(self, depth: int) -> int:
        """sum = "sum" [ "_" ] ( index | indices ) product. It reaches to the end of its product."""
        self.deepen(depth, "Brackets and sums")
        outer, over = self.bound, []
        for variable, symbol in self.indices():
            # A named part's argument must not be caught by an index of the same name.
            caught = any(value == symbol for name, (_, value) in self.bound.items() if name != symbol.name)
            index = Symbol(f"{symbol.name}#{depth}") if caught else symbol
            self.bind(variable, symbol, index)
            over.append(self.datum(variable, index))
        body = self.product(depth + 1)
        self.bound = outer
        return self.node(op="sum", over=over, args=[body])

    def indices(self) -> list[tuple[str, Symbol]]:
        """indices = index { [ "," ] index }, in brackets unless there is only one"""
        opening = self.at
        if self.items[opening] not in BRACKETS:
            found = [self.index()]
            while self.take(","):
                found.append(self.index())
        else:
            self.at += 1
            found = [self.index()]
            while self.take(",") or is_name(self.items[self.at]):
                found.append(self.index())
            self.close(opening, f'"," or "{BRACKETS[self.items[opening]]}" (a sum runs over all values)')
        if len(set(found)) < len(found):
            raise self.tokens.error("An index is listed twice.", opening, self.at - 1)
        return found

    def index(self) -> tuple[str, Symbol]:
        """index = name"""
        start = self.at
        if self.items[start] in (*PROBABILITY, *EXPECTATION) and not self.names.lookup(self.items[start], start):
            raise self.tokens.error(f"Say what the sum is over, as in {EXAMPLE}.", start - 1)
        variable, mark, subscript = self.head()
        if subscript is not None:
            raise self.tokens.error(f"Expected a value of {shown(variable)} with no subscript.", start)
        return variable, self.names.marked(variable, mark, start)

    def amount(self) -> tuple[str, Value]:
        """amount = number | string | name. Also returns whose value it is, if it is a variable's."""
        start = self.at
        token = self.items[start]
        label = is_quoted(token) and not self.names.lookup(self.name(start), start)
        if (
            token in self.symbols
            and _DECIMAL.fullmatch(token)
            and (token in self.bound or self.items[start + 1] == "=")
        ):
            raise self.tokens.error(
                f'{token} could be a number or a variable. Write {float(token)} or "{token}".', start
            )
        if label or token in SIGNS or _DECIMAL.fullmatch(token):
            return "", self.value(next(iter(self.symbols)))
        variable, symbol = self.index()
        return variable, self.meaning(variable, symbol, start, self.name(start) == variable != symbol.name)

    def indicator(self) -> int:
        """indicator = "1" "[" amount "=" amount "]" """
        opening = self.at + 1
        self.at += 2
        first = self.amount()
        if not self.take("="):
            raise self.unexpected('"="')
        second = self.amount()
        self.close(opening, '"]"')
        if isinstance(first[1], Constant) and isinstance(second[1], Constant):
            return self.node(op="number", value=int(first[1] == second[1]))
        if first[0] and second[0] and first[0] != second[0]:
            raise self.tokens.error("An indicator compares two values of one variable.", opening, self.at - 1)
        return self.node(op="equal", values=[self.datum(*first), self.datum(*second)])

    def part(self, depth: int) -> int:
        """part = name [ "(" assignment { "," assignment } ")" ]. Its definition is read in its place."""
        start, outer, opened = self.at, self.bound, self.opened
        name = self.items[start]
        if name in opened:
            raise self.tokens.error(f"{clip(name)} is defined in terms of itself.", start)
        self.deepen(depth, "Named parts, brackets and sums")
        has_indices = self.items[self.parts[name]] == "("
        arguments: list[Setting] = []
        if has_indices and self.take("("):
            while not arguments or self.take(","):
                arguments.append(self.assignment())
            self.close(start + 1, '"," or ")"')
        resume, self.at = self.at, self.parts[name]
        indices = self.indices() if has_indices else []
        if [variable for variable, _ in indices] != [variable for variable, _ in arguments]:
            wanted = ", ".join(shown(variable) for variable, _ in indices)
            raise self.tokens.error(f"{clip(name)} takes values of {wanted}, in that order.", start, resume - 1)
        for (variable, symbol), (_, value) in zip(indices, arguments, strict=True):
            self.bind(variable, symbol, value)
        self.at, self.opened = self.at + 1, (*opened, name)
        body = self.expression(depth + 1)
        self.end()
        self.at, self.bound, self.opened = resume, outer, opened
        return body
