"""Random graphs and queries for property tests."""

import itertools

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

import causalwidgets as cw


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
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
