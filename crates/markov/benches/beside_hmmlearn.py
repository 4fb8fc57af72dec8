"""Times hmmlearn on the models and sequences of `hmm.rs`, and compares its fastest setting with ours.

Needs `pip install hmmlearn`. Fails if a result differs, or if a job is less than three times as fast.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from threadpoolctl import threadpool_limits

REPEATS = 9
WANTED_RATIO = 3


def build(case: dict[str, Any], implementation: str) -> Any:
    emissions = np.array(case["emissions"])
    settings = {"init_params": "", "n_iter": 1, "implementation": implementation}
    if case["kind"] == "categorical":
        model = CategoricalHMM(len(emissions), n_features=emissions.shape[1], **settings)
        model.emissionprob_ = emissions
    else:
        model = GaussianHMM(len(emissions), covariance_type="diag", **settings)
        model.means_, model.covars_ = emissions[:, :1], emissions[:, 1:]
    model.startprob_, model.transmat_ = np.array(case["start"]), np.array(case["transitions"])
    return model


def run(job: str, model: Any, seen: Any) -> float:
    if job == "Forward":
        return float(model.score(seen))
    if job == "Viterbi":
        return float(model.decode(seen, algorithm="viterbi")[0])
    return float(model.fit(seen).transmat_[0, 0])


def shortest_time(case: dict[str, Any], job: str, implementation: str, expected: float) -> float:
    seen, times = np.array(case["observations"]).reshape(-1, 1), []
    for _ in range(REPEATS):
        model, began = build(case, implementation), time.perf_counter()
        result = run(job, model, seen)
        times.append(time.perf_counter() - began)
        if not math.isclose(result, expected, rel_tol=1e-7):
            sys.exit(f"{job}: hmmlearn finds {result}, but we find {expected}")
    return min(times)


def our_cases() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cases.json")
        command = ["cargo", "bench", "--quiet", "-p", "malleus-markov", "--bench", "hmm", "--", str(path)]
        subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.DEVNULL, check=True)
        return json.loads(path.read_text())


def main() -> None:
    cases, ratios = our_cases(), []
    print("Nanoseconds an observation\n")
    print("| Emission | States | Job | Malleus | hmmlearn, log | hmmlearn, scaling | Ratio |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for case in cases:
        for job, (result, ours) in case["jobs"]:
            theirs = [shortest_time(case, job, way, result) for way in ("log", "scaling")]
            ratios.append(min(theirs) / ours)
            times = " | ".join(f"{each * 1e9 / len(case['observations']):.1f}" for each in [ours, *theirs])
            print(
                f"| {case['kind']} | {len(case['start'])} | {job} | {times} | {ratios[-1]:.1f} |", flush=True
            )
    if min(ratios) < WANTED_RATIO:
        sys.exit(f"a job is less than {WANTED_RATIO} times as fast")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
