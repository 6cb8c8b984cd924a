"""Random graphs and queries for property tests."""

import itertools

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

import causalwidgets as cw


def seeded(examples):
    """The same examples on every run. A seed has no smaller form, so nothing is shrunk."""
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


randoms = st.randoms(use_true_random=True)


def random_graph(rng, size=None, latent=0, arrows=0.45, arcs=0.25):
    names = rng.sample("ABCDEFGHIJKLMNOPQRSTUVWXYZ", size or rng.randint(3, 6))
    pairs = list(itertools.combinations(names, 2))
    directed = [pair for pair in pairs if rng.random() < arrows]
    bidirected = [pair for pair in pairs if rng.random() < arcs][: len(names)]
    return cw.Graph(directed, bidirected, sorted(names), rng.sample(names, latent))


def observed(graph):
    return [node for node in graph.nodes if node not in graph.latent]


def random_effect(rng, graph, evidence=True):
    names = observed(graph)
    rng.shuffle(names)
    names.sort(key=lambda name: rng.random() * 4 - graph.whole.index[name])  # outcomes tend to come late

    def take(count):
        taken = [names.pop(0) for _ in range(min(count, len(names)))]
        return [name + rng.choice(["", "", "=0", "=1"]) for name in taken]

    outcomes = take(1 if len(names) < 4 else rng.choice([1, 1, 2]))
    rng.shuffle(names)
    treatments = take(rng.choice([1, 1, 2]))
    given = take(rng.choice([0, 0, 1, 2])) if evidence else []
    conditions = [f"do({', '.join(treatments)})", *given]
    return f"P({', '.join(outcomes)} | {', '.join(conditions)})"


def random_term(rng, names, depth=2, variable=None):
    variable = variable or rng.choice(names)
    settings = []
    for name in rng.sample(names, rng.choice([0, 1, 1, 2]) if depth else 0):
        if rng.random() < 0.35 and name != variable:
            settings.append(f"{name}={random_term(rng, names, depth - 1, name)}")
        else:
            settings.append(random_value(rng, name))
    return variable + (f"[{', '.join(settings)}]" if settings else "")


def random_value(rng, term):
    return term + rng.choice(["=0", "=1", "=0", "=1", f"={term[0].lower()}", f"={term[0].lower()}'"])


def random_counterfactual(rng, graph):
    names = observed(graph)

    def events(count):
        return ", ".join(random_value(rng, random_term(rng, names)) for _ in range(count))

    given = events(rng.choice([0, 0, 1, 2]))
    bar = f" | {given}" if given else ""
    if rng.random() < 0.7:
        return f"P({events(rng.choice([1, 1, 2]))}{bar})"
    outcome = rng.choice(names)
    return f"E[{' - '.join(random_term(rng, names, variable=outcome) for _ in range(rng.randint(1, 2)))}{bar}]"


def random_sources(rng, graph):
    names = observed(graph)
    experiments = [f"do({', '.join(rng.sample(names, rng.randint(1, 2)))})" for _ in range(rng.randint(1, 3))]
    return ", ".join(rng.choice([["observations"], ["observations", *experiments], experiments, ["do(*)"]]))
