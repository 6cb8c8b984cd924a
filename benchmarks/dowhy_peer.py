"""DoWhy's time on a back door. Run in DoWhy's own environment, with a file of columns and the two limits."""

from __future__ import annotations

import json
import sys
from dataclasses import asdict

import dowhy
import numpy as np
import pandas as pd

from benchmarks.harness import Figures, Limits, measure


def _estimate(data: pd.DataFrame) -> Figures:
    model = dowhy.CausalModel(data, "X", "Y", common_causes=list(data.columns.drop(["X", "Y"])))
    found = model.estimate_effect(model.identify_effect(), method_name="backdoor.linear_regression")
    return {"value": float(found.value)}


if __name__ == "__main__":
    path, *limits = sys.argv[1:]
    measured = measure(_estimate, pd.DataFrame(dict(np.load(path))), limits=Limits(*map(float, limits)))
    print(json.dumps([dowhy.__version__, asdict(measured)]))
