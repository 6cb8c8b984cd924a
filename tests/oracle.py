"""The truth in a small random model, by running its mechanisms on every state of its noise.

It shares no code with the package, and knows no identification theory.
"""

import functools
import itertools
import operator

import numpy as np


class World:
    """A model of a graph whose latent nodes are ordinary variables. All its distributions are positive."""

    def __init__(self, graph, seed=0):
        rng = np.random.default_rng(seed)
        self.sizes = {v: 3 if i < 3 else 2 for i, v in enumerate(map(str, rng.permutation(graph.nodes)))}
        states = {v: size + 1 for v, size in self.sizes.items()} | dict.fromkeys(graph.bidirected, 2)
        self.noise = dict(zip(states, np.indices(list(states.values()), sparse=True), strict=True))
        weights = (rng.dirichlet(np.full(k, 2.0))[self.noise[u]] for u, k in states.items())
        self.weight = functools.reduce(operator.mul, weights)
        self.parents = {v: [a for a, b in graph.directed if b == v] for v in graph.nodes}
        self.hidden = {v: [edge for edge in graph.bidirected if v in edge] + [v] for v in graph.nodes}
        self.tables = {}
        for v, size in self.sizes.items():
            table = rng.integers(
                size, size=[self.sizes[p] for p in self.parents[v]] + [states[u] for u in self.hidden[v]]
            )
            table[..., :size] = np.arange(size)
            self.tables[v] = rng.permuted(table, axis=-1)
        self.response = functools.cache(self._response)
        self.probability = functools.cache(self._probability)

    def _response(self, term):
        """A term is (variable, ((variable, value or term), ...))."""
        variable, world = term
        setting = dict(world).get(variable)
        if setting is not None:
            return self.response(setting) if isinstance(setting, tuple) else setting
        inputs = [self.response((p, world)) for p in self.parents[variable]]
        return self.tables[variable][(*inputs, *(self.noise[u] for u in self.hidden[variable]))]

    def _probability(self, events):
        holds = functools.reduce(operator.and_, (self.response(term) == value for term, value in events), np.True_)
        return float((self.weight * holds).sum())

    def conditional(self, events, given=()):
        evidence = self.probability(frozenset(given))
        return self.probability(frozenset((*events, *given))) / evidence if evidence else np.nan

    def mean(self, term, given=()):
        return sum(value * self.conditional([(term, value)], given) for value in range(self.sizes[term[0]]))

    def evaluate(self, formula, values):
        """A formula in its plain form, at the given values of its free symbols."""
        nodes = formula["nodes"]

        def at(position, state):
            node = nodes[position]

            def read(item):
                if isinstance(item, str):
                    return state[item]
                if "value" in item:
                    return item["value"]
                return item["variable"], tuple((v, read(to)) for v, to in item["world"].items())

            def events(key):
                if isinstance(node[key], list):
                    return [(read(term), read(value)) for term, value in node[key]]
                world = tuple((v, read(to)) for v, to in node["do"].items())
                return [((v, world), read(to)) for v, to in node[key].items()]

            match node["op"]:
                case "p" | "counterfactual":
                    return self.conditional(events("of"), events("given"))
                case "mean" | "expectation":
                    term = read(node.get("term") or {"variable": node["variable"], "world": node["do"]})
                    return self.mean(term, events("given"))
                case "value":
                    return read(node["of"])
                case "add":
                    return sum(at(arg, state) for arg in node["args"])
                case "number":
                    return node["value"]
                case "equal":
                    return float(read(node["values"][0]) == read(node["values"][1]))
                case "product":
                    return np.prod([at(arg, state) for arg in node["args"]])
                case "ratio":
                    top, bottom = (at(arg, state) for arg in node["args"])
                    return top / bottom if bottom else np.nan
                case "sum":
                    return sum(at(node["args"][0], state | more) for more in self.states(formula, node["over"]))
            raise ValueError(node["op"])

        return at(formula["root"], values)

    def states(self, formula, symbols):
        ranges = [range(self.sizes[formula["symbols"][symbol]]) for symbol in symbols]
        return [dict(zip(symbols, state, strict=True)) for state in itertools.product(*ranges)]

    def assert_equal(self, left, right, samples=4):
        """Two formulas agree at a few values of their free symbols, wherever the left one is defined."""
        left, right = left.to_dict(), right.to_dict()
        symbols = left["symbols"] | right["symbols"]
        distinct = left.get("distinct", []) + right.get("distinct", [])
        rng = np.random.default_rng(0)
        states = ({s: int(rng.integers(self.sizes[v])) for s, v in symbols.items()} for _ in range(100))
        for state in itertools.islice((s for s in states if all(s[a] != s[b] for a, b in distinct)), samples):
            truth = self.evaluate(left, state)
            assert np.isnan(truth) or abs(self.evaluate(right, state) - truth) < 1e-10


def check_derivation(graph, result):
    """Every equation is true, and the last one ends in a formula that has the value of the query."""
    world = World(graph)
    equations = [step for step in result.steps if step.left is not None]
    for step in equations:
        for side in filter(None, (step.via, step.right)):
            world.assert_equal(step.left, side, samples=2)
    if result.identifiable:
        world.assert_equal(result.query, result.formula)
        assert equations[-1].right == result.formula
