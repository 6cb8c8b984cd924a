"""A cell's statements, in dagitty's syntax. Each method's docstring is its rule of the grammar.

Queries are only located here: they are read once the whole graph is known.
"""

from __future__ import annotations

from collections.abc import Collection

from causalwidgets.errors import CausalError
from causalwidgets.syntax.attributes import read_attributes, read_value
from causalwidgets.syntax.draft import Draft
from causalwidgets.syntax.extent import query_end
from causalwidgets.syntax.names import needs_quotes
from causalwidgets.syntax.sources import begins_source
from causalwidgets.syntax.terms import EXAMPLE
from causalwidgets.syntax.tokens import ARROWS, END, Tokens, is_circle_edge, is_name, is_word

MAX_NESTING = 50

_SEPARATORS = frozenset(("\n", ";"))
_ENDS = _SEPARATORS | {END, "}"}
_OTHER_GRAPHS = ("pdag", "cpdag", "mag", "pag", "graph", "digraph")


class Statements:
    """Reads all the tokens: graph statements into `draft`, and the places of the rest into `queries` and `sources`."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.items = tokens.items
        self.at = 0
        self.wrapped = False
        self.kind = ""  # the wrapper's word, inside one
        self.draft = Draft(tokens)
        self.queries: list[tuple[int, int]] = []
        self.sources: list[tuple[int, int]] = []
        self.block(None)

    def block(self, opening: int | None) -> None:
        """block = { statement [ newline | ";" | "," ] }. Only inside a wrapper may spaces alone separate them."""
        items = self.items
        wrapped = self.wrapped = opening is not None
        listed = None  # after a comma, whether the statement before it had edges
        comma = 0
        while True:
            while items[self.at] in _SEPARATORS:
                self.at += 1
            token = items[self.at]
            if token == END:
                if opening is not None:
                    raise self.tokens.unclosed(opening)
                return
            if token == "}" and wrapped:
                self.at += 1
                return
            joined = self.statement()
            if listed is not None and joined is not None and listed != joined:
                advice = 'To give several variables the same edge, write {A B} -> C. Between statements, put ";".'
                raise self.tokens.error(f"This comma could be read in two ways. {advice}", comma)
            token, listed = items[self.at], None
            if token == ",":
                comma = self.at
                self.at += 1
                listed = None if wrapped and items[self.at] == "\n" else joined
            elif token not in _ENDS and not (wrapped and (is_name(token) or token == "{")):
                raise self.unexpected()

    def statement(self) -> bool | None:
        """statement = query | wrapper | latent | available | name "=" value | chain

        No word is reserved: what follows it tells which it is. For a chain, returns whether it has edges.
        """
        tokens, items, start = self.tokens, self.items, self.at
        token = items[start]
        if items[start + 1] in ARROWS:
            return self.chain(0)[1]
        if (end := query_end(tokens, start, self.wrapped)) is not None and items[end] not in ARROWS:
            self.queries.append((start, end - 1))
            self.at = end
        elif items[start + 1] == "=" and (token == "bb" or (self.wrapped and is_word(token))):
            self.at = read_value(tokens, start + 2)[1]
        elif not (self.latent() or self.available() or (not self.wrapped and self.wrapper())):
            return self.chain(0)[1]
        return None

    def wrapper(self) -> bool:
        """wrapper = "dag" [ name ] "{" block "}" """
        items, start = self.items, self.at
        kind = items[start].lower()
        if kind != "dag" and kind not in _OTHER_GRAPHS:
            return False
        opening = self.tokens.past_lines(start + 1 + is_name(items[start + 1]))
        if items[opening] != "{":
            return False
        if items[opening - 1] == "\n" and items[self.tokens.closing(opening) + 1] in ARROWS:
            return False  # a node, and then a line that starts with a group
        self.at, self.kind = opening + 1, kind
        self.block(opening)
        self.wrapped, self.kind = False, ""
        if kind != "dag":
            advice = "If its edges are causes and confounding, write dag { ... }."
            raise self.tokens.error(f"Only a dag can be read, not a {kind}. {advice}", start)
        return True

    def latent(self) -> bool:
        """latent = "latent" ( group | name { "," name } )"""
        items, start = self.items, self.at
        if items[start].lower() != "latent":
            return False
        if items[start + 1] == "{":
            last = self.tokens.closing(start + 1)
            places = [at for at in range(start + 2, last) if items[at] not in (",", "\n")]
        elif is_name(items[start + 1]):
            places = [start + 1]
            while items[places[-1] + 1] == "," and is_name(items[after := self.tokens.past_lines(places[-1] + 2)]):
                places.append(after)
            last = places[-1]
        else:
            return False
        if items[last + 1] in ARROWS:
            message = 'Declare latent variables apart from their edges, as in "latent U; U -> X".'
            raise self.tokens.error(f"{message} Put a name with spaces in quotes.", start, last)
        self.at = last + 1
        if is_name(items[self.at]):
            message = "Separate latent variables with commas, and put a name with spaces in quotes."
            raise self.tokens.error(message, last, self.at)
        self.draft.marked["latent"].update((self.tokens.name(at), at) for at in places)
        return True

    def available(self) -> bool:
        """available = "available" [ ":" | "=" ] sources, which go on after a comma at the end of a line"""
        items, start = self.items, self.at
        if items[start].lower() != "available":
            return False
        first = at = start + 1 + (items[start + 1] in (":", "="))
        if not (begins_source(items, at) or (is_name(items[at]) and not self.wrapped and items[at + 1] not in ARROWS)):
            return False
        while items[at] not in _ENDS:
            if items[at] == "," and begins_source(items, after := self.tokens.past_lines(at + 1)):
                at = after
            else:
                at = (self.tokens.closing(at) if items[at] == "(" else at) + 1
        self.sources.append((first, at - 1))
        self.at = at
        return True

    def chain(self, depth: int) -> tuple[list[str], bool]:
        """chain = operand [ attributes ] { arrow operand [ attributes ] }. Returns its nodes, and if it has edges."""
        items = self.items
        left = self.operand(depth)
        members = [*left]
        joined = False
        while True:
            at = self.at
            if items[at] == "[":
                self.attributes(left, joined)
                at = self.at
            if items[at] == "\n":
                at = self.tokens.past_lines(at)
            arrow = ARROWS.get(items[at])
            if arrow is None:
                return members, joined
            self.at = at + 1
            if items[at + 1] in _ENDS:
                self.continue_line(loose=self.wrapped or depth > 0)
            right = self.operand(depth)
            self.draft.connect(left, arrow, right, at)
            members += right
            left, joined = right, True

    def operand(self, depth: int) -> Collection[str]:
        """operand = name | group"""
        at = self.at
        name = self.items[at]
        if not name.isalnum():
            if name == "{":
                return self.group(depth + 1)
            if not is_name(name):
                raise self.unexpected("a variable's name")
            name = self.tokens.name(at)
        self.draft.nodes[name] = None
        self.at = at + 1
        return (name,)

    def group(self, depth: int) -> Collection[str]:
        """group = "{" { chain [ newline | ";" | "," ] } "}" """
        items, opening = self.items, self.at
        if depth > MAX_NESTING:
            raise self.tokens.error(f"Groups are nested too deeply. The limit is {MAX_NESTING} levels.", opening)
        if depth == 1:
            self.tokens.closing(opening)
        members: list[str] = []
        self.at += 1
        while items[self.at] != "}":
            if items[self.at] in (",", ";", "\n"):
                self.at += 1
            else:
                members += self.chain(depth)[0]
        if not members:
            raise self.tokens.error("This group is empty.", opening, self.at)
        self.at += 1
        return dict.fromkeys(members)

    def attributes(self, names: Collection[str], joined: bool) -> None:
        """Apply the attributes after an operand. Those that end a chain of edges belong to the edges."""
        marks, position, self.at, _ = read_attributes(self.tokens, self.at)
        of_edge = joined and self.items[self.at] not in ARROWS
        for mark, at in marks.items():
            if of_edge:
                advice = f"Mark the variable in a statement of its own, as in U [{mark}]."
                raise self.tokens.error(f"An edge cannot be marked {mark}. {advice}", at)
            self.draft.marked[mark].update(dict.fromkeys(names, at))
        if position is not None and not of_edge:
            self.draft.positions.update(dict.fromkeys(names, position))

    def continue_line(self, loose: bool) -> None:
        """Go on to the next line after an arrow, unless that line is a statement of its own."""
        items, arrow = self.items, self.at - 1
        at = self.at = self.tokens.past_lines(self.at)
        if items[at] not in _ENDS and not self.begins_query():
            after = (self.tokens.closing(at) if items[at] == "{" and not loose else at) + 1
            if loose or items[after] not in ARROWS or items[after + 1] == "\n":
                return
        raise self.tokens.error("This arrow needs a variable after it.", arrow)

    def begins_query(self) -> bool:
        return query_end(self.tokens, self.at, self.wrapped) is not None

    def unexpected(self, expected: str = "an arrow (->, <- or <->) or the end of the statement") -> CausalError:
        tokens, items, at = self.tokens, self.items, self.at
        token = items[at]
        if is_circle_edge(token):
            return tokens.error("A circle mark leaves this edge's direction open. Write ->, <- or <->.", at)
        if token.startswith("--") and not token.strip("-"):
            advice = "Write <-> for an unmeasured common cause, or -> or <- for a direct effect."
            if self.kind:
                fault = "This edge is undirected, so the graph stands for several diagrams."
                wrapper = "" if self.kind == "dag" else f" Then change {self.kind} to dag."
                return tokens.error(f"{fault} {advice}{wrapper}", at)
            meanings = '"--" is an undirected edge in dagitty and a bidirected one in Causal Fusion.'
            return tokens.error(f"{meanings} Which do you mean? {advice}", at)
        if token in (")", "]", "}"):
            return tokens.error(f'This "{token}" has no opening bracket.', at)
        if token in ARROWS:
            return tokens.error("This arrow needs a variable on each side.", at)
        if is_name(token):
            tokens.name(at)  # raises for a quote that is never closed
            if is_word(token) and is_word(items[at - 1]) and not self.begins_query():
                return needs_quotes(tokens, *tokens.words(at), ' Between statements, put ";" or a new line.')
            return tokens.expected('";" or a new line between statements', at)
        error = tokens.expected(expected, at)
        if token == "(":
            return CausalError(f"A query looks like {EXAMPLE}. Put a name with brackets in quotes.", error.span)
        if is_word(items[at - 1]):
            return CausalError(f"{error.message} Put a name with punctuation in quotes.", error.span)
        return error
