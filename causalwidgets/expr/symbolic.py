"""A formula as a sympy expression."""

from __future__ import annotations

import sympy

from causalwidgets.expr.plain import Plain


def to_sympy(plain: Plain) -> sympy.Expr:
    """P(y | x) becomes the function `P(Y|X)` of (y, x), and a sum over x runs from 0 to n_X - 1."""
    built: list[sympy.Expr] = []

    def value(item: str | Plain) -> sympy.Expr:
        if isinstance(item, str):
            return sympy.Symbol(item)
        constant = item["value"]
        return sympy.Symbol(f'"{constant}"') if isinstance(constant, str) else sympy.Number(constant)

    def signature(term: Plain, values: list[sympy.Expr]) -> str:
        """The term without its values, which go to `values`."""
        settings = []
        for name, to in term["world"].items():
            if isinstance(to, dict) and "variable" in to:
                settings.append(signature(to, values))
            else:
                settings.append(name)
                values.append(value(to))
        return str(term["variable"]) + (f"[{','.join(settings)}]" if settings else "")

    def distribution(node: Plain) -> sympy.Expr:
        values: list[sympy.Expr] = []
        sides: dict[str, list[str]] = {"of": [], "do": [], "given": []}
        letter = "P" if "of" in node else "E"
        if letter == "E":
            sides["of"].append(node.get("variable") or signature(node["term"], values))
        for key, names in sides.items():
            side = node.get(key, ())
            events = [({"variable": v, "world": {}}, to) for v, to in side.items()] if isinstance(side, dict) else side
            for term, to in events:
                names.append(signature(term, values))
                values.append(value(to))
        conditions = ",".join([f"do({','.join(sides['do'])})"] * bool(sides["do"]) + sides["given"])
        return sympy.Function(f"{letter}({','.join(sides['of'])}{'|' * bool(conditions)}{conditions})")(*values)

    def limits(symbol: str) -> tuple[sympy.Expr, int, sympy.Expr]:
        return value(symbol), 0, sympy.Symbol(f"n_{plain['symbols'][symbol]}", integer=True, positive=True) - 1

    for node in plain["nodes"]:
        args = [built[position] for position in node.get("args", ())]
        match node["op"]:
            case "p" | "counterfactual" | "mean" | "expectation":
                built.append(distribution(node))
            case "number":
                built.append(sympy.Number(node["value"]))
            case "equal":
                built.append(sympy.KroneckerDelta(*map(value, node["values"])))
            case "value":
                built.append(value(node["of"]))
            case "add":
                built.append(sympy.Add(*args))
            case "product":
                built.append(sympy.Mul(*args))
            case "ratio":
                built.append(args[0] / args[1])
            case "sum":
                built.append(sympy.Sum(args[0], *map(limits, node["over"])))
            case op:
                raise TypeError(op)
    return built[plain["root"]]
