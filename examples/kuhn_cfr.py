#!/usr/bin/env python3
"""Counterfactual regret minimisation (CFR+) at Kuhn poker, whose value for the first player is -1/18."""

import numpy as np
from numpy.typing import NDArray

import ludex

Vector = NDArray[np.float64]
regrets: dict[int, Vector] = {}  # by information state
totals: dict[int, Vector] = {}  # the sums of the strategies so far


def in_proportion(weights: Vector) -> Vector:
    return np.divide(weights, weights.sum()) if weights.any() else np.full(len(weights), 1 / len(weights))


def value(state: ludex.State, learner: int | None, own_reach: float = 1, other_reach: float = 1) -> float:
    """The first player's chips. Without a learner, both play their mean strategies."""
    if state.is_terminal:
        return state.scores[0] or 0
    if state.player == ludex.CHANCE:
        return sum(odds * value(state.after(move), learner, own_reach, other_reach * odds)
                   for move, odds in state.chance_odds().items())
    key, moves, learns = state.view().key, state.legal_moves(), state.player == learner
    strategy = in_proportion((totals if learner is None else regrets).setdefault(key, np.zeros(len(moves))))
    values = np.array([value(state.after(move), learner, own_reach * (odds if learns else 1),
                             other_reach * (1 if learns else odds)) for move, odds in zip(moves, strategy)])
    mean = float(strategy @ values)
    if learns:
        gains[key] = gains.get(key, 0) + other_reach * (values - mean) * (1 if learner == 0 else -1)
        totals[key] = totals.get(key, 0) + own_reach * strategy
    return mean


start = ludex.Game("kuhn_poker").initial_state()
for iteration in range(1, 401):
    gains: dict[int, Vector] = {}
    value(start, learner=iteration % 2, own_reach=iteration)
    regrets.update({key: np.maximum(regrets[key] + gain, 0) for key, gain in gains.items()})
print(f"value {value(start, None):.4f}, against {-1 / 18:.4f} in theory")
