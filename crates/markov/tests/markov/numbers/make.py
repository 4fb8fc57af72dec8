"""Writes the files beside it: what hmmlearn and pykalman make of some small random models.

Needs `pip install hmmlearn pykalman`. The tests read only the files.
"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from hmmlearn.hmm import GMMHMM, CategoricalHMM, GaussianHMM
from pykalman import KalmanFilter

RANDOM = np.random.default_rng(1)
STATES = 3
LENGTHS = [30, 1, 19]
ONE_STEP = {"init_params": "", "n_iter": 1, "random_state": 1}


def distributions(rows: int, size: int) -> Any:
    return RANDOM.dirichlet(np.full(size, 3.0), rows)


def parameters(model: Any) -> dict[str, Any]:
    names = ["startprob", "transmat", "emissionprob", "weights", "means", "covars"]
    return {name: np.array(getattr(model, f"{name}_")) for name in names if hasattr(model, f"{name}_")}


def hmm_case(model: Any, **emissions: Any) -> dict[str, Any]:
    model.startprob_, model.transmat_ = distributions(1, STATES)[0], distributions(STATES, STATES)
    for name, value in emissions.items():
        setattr(model, f"{name}_", value)
    seen = model.sample(sum(LENGTHS))[0]
    sequences = np.split(seen, np.cumsum(LENGTHS)[:-1])
    log_probability, path = model.decode(sequences[0], algorithm="viterbi")
    return {
        "model": parameters(model),
        "sequences": sequences,
        "log_likelihood": model.score(sequences[0]),
        "posteriors": model.predict_proba(sequences[0]),
        "path": path,
        "path_log_probability": log_probability,
        "after_one_step": parameters(model.fit(seen, LENGTHS)),
    }


def covariance(size: int) -> Any:
    root = RANDOM.normal(size=(size, size))
    return root @ root.T + np.eye(size) / 10


def kalman_case() -> dict[str, Any]:
    model = {
        "initial_state_mean": RANDOM.normal(size=3),
        "initial_state_covariance": covariance(3),
        "transition_matrices": RANDOM.normal(size=(3, 3)) / 2,
        "transition_covariance": covariance(3),
        "observation_matrices": RANDOM.normal(size=(2, 3)),
        "observation_covariance": covariance(2),
    }
    kalman = KalmanFilter(**model)
    seen = np.ma.array(kalman.sample(12, random_state=1)[1])
    seen[4:6] = np.ma.masked
    return {
        "model": model,
        "observations": [None if np.ma.is_masked(row) else row.data for row in seen],
        "filtered": kalman.filter(seen),
        "smoothed": kalman.smooth(seen),
        "log_likelihood": kalman.loglikelihood(seen),
    }


def save(peer: str, cases: dict[str, Any]) -> None:
    text = json.dumps({"version": version(peer), **cases}, default=lambda array: array.tolist())
    Path(__file__).with_name(f"{peer}.json").write_text(text + "\n")


def main() -> None:
    categorical = hmm_case(CategoricalHMM(STATES, **ONE_STEP), emissionprob=distributions(STATES, 4))
    gaussian = hmm_case(
        GaussianHMM(STATES, covars_prior=0, **ONE_STEP),
        means=RANDOM.normal(0, 2, (STATES, 1)),
        covars=RANDOM.uniform(0.5, 2, (STATES, 1)),
    )
    mixture = hmm_case(
        GMMHMM(STATES, n_mix=2, **ONE_STEP),
        weights=distributions(STATES, 2),
        means=RANDOM.normal(0, 2, (STATES, 2, 2)),
        covars=RANDOM.uniform(0.5, 2, (STATES, 2, 2)),
    )
    save("hmmlearn", {"categorical": categorical, "gaussian": gaussian, "mixture": mixture})
    save("pykalman", kalman_case())


if __name__ == "__main__":
    main()
