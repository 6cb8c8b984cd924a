"""Write results.md from the table of rules, by running each rule's example."""

import json
import re
import textwrap
from itertools import groupby
from pathlib import Path

import causalwidgets as cw
from causalwidgets import theory
from causalwidgets.derivation.rules import IDENTIFICATION
from causalwidgets.expr.text import equation

PAGE = Path(__file__).with_name("results.md")
WIDTH = 100

INTRODUCTION = """\
<!-- Made from causalwidgets/derivation/rules.toml by `python docs/make_results.py`. Do not edit. -->

# Results and rules

Every numbered result of the two papers, and every other rule that a derivation cites, with an example and its output.
Where a paper's wording is wrong, the statement is the corrected one; [Theory](theory.md) has the departures.

```python
import causalwidgets as cw
from causalwidgets import theory
```

A result that gives a formula is cited by the derivations of `cw.identify`. Its example shows the answer, and then the
step in `result.steps` that cites it.

A result that only judges identifiability is a function in `causalwidgets.theory`. It takes a `cw.Graph` or its text,
projects out the latent variables, and raises `cw.CausalError` where the result's conditions fail. It returns an
`Argument`:

| Attribute | Meaning |
|---|---|
| `identifiable` | The verdict, which is also the argument's truth value. |
| `rule`, `reason` | The result that was applied, and what it says of this graph. |
| `questions` | The questions that the verdict rests on, each with its `graph`, `query` and `identifiable`. |
| `sets` | Any set that the reason names by a letter. |

The questions have no formulas, since one found in a subgraph need not hold for the data of the whole graph.
"""


def run(example):
    return (getattr(theory, example.function) if example.function else cw.identify)(
        *example.arguments, **example.options
    )


def call(example):
    arguments = [json.dumps(argument) for argument in example.arguments]
    arguments += [f"{name}={json.dumps(value)}" for name, value in example.options.items()]
    name = f"theory.{example.function}" if example.function else "cw.identify"
    return f"{name}({', '.join(arguments)})"


def heading(rule):
    return f"{rule.number}: {rule.title}" if rule.number else rule.title


def index(rules):
    yield "| Result | Title | Applied by |\n|---|---|---|"
    for rule in rules:
        anchor = re.sub(r"[^\w -]", "", heading(rule)).lower().replace(" ", "-")
        function = f"theory.{rule.example.function}" if rule.example.function else "cw.identify"
        yield f"| [{rule.number}](#{anchor}) | {rule.title} | `{function}` |"


def step_text(step):
    """The sentence, the equation, and the sets in it that an earlier step defined."""
    lines = textwrap.wrap(step.explanation, WIDTH, break_on_hyphens=False)
    if step.left:
        printed = equation(step.left, step.via, step.right)
        earlier = [label for label in step.sets if f"Q[{label}]" in printed and f"{label} =" not in step.explanation]
        lines += [printed, *(f"where {label} = {{{', '.join(step.sets[label])}}}" for label in earlier)]
    return "\n".join(lines)


def entry(key, rule):
    found = run(rule.example)
    yield f"### {heading(rule)}"
    # GitHub reads Markdown's escapes and emphasis inside $...$, but not inside $`...`$.
    yield re.sub(r"\$(.+?)\$", r"$`\1`$", rule.statement)
    yield f"Rule `{key}`" + ("." if rule.number or rule.citation == rule.work else f", from {rule.citation}.")
    yield f"```pycon\n>>> {call(rule.example)}\n{found!r}\n```"
    if not rule.example.function:
        step = min((step for step in found.steps if step.rule == key), key=lambda step: step.routine)
        yield f"The step:\n\n```text\n{step_text(step)}\n```"


def page():
    blocks = [INTRODUCTION.rstrip()]
    for work, group in groupby(IDENTIFICATION.items(), key=lambda item: item[1].work):
        rules = dict(group)
        blocks.append(f"## {work}")
        if all(rule.number for rule in rules.values()):
            blocks.append("\n".join(index(rules.values())))
        for key, rule in rules.items():
            blocks += entry(key, rule)
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
