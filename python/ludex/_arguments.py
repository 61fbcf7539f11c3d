"""Checks of arguments, which name the one at fault."""

import numbers
import operator
import secrets
from typing import SupportsIndex

import numpy as np

from .errors import Error


def whole(name: str, value: SupportsIndex, lowest: int = 1, highest: int = 10**12) -> int:
    if isinstance(value, (bool, np.bool_)) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, unlike {value!r}")
    number = operator.index(value)
    if not lowest <= number <= highest:
        raise Error(f"{name} must be from {lowest} to {highest}, unlike {number}")
    return number


def seed_or_none(seed: SupportsIndex | None) -> int | None:
    return None if seed is None else whole("seed", seed, 0, 2**64 - 1)


def seed_or_fresh(seed: SupportsIndex | None) -> int:
    checked = seed_or_none(seed)
    return secrets.randbits(53) if checked is None else checked


def seconds(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number of seconds, unlike {value!r}")
    if not 0 < float(value) < 1e9:
        raise Error(f"{name} must be more than 0 seconds and less than 1e9, unlike {value}")
    return float(value)


def budget(time: float | None, iterations: int | None) -> tuple[float | None, int | None]:
    """For a move. With neither given, it is 100 ms, as on the command line."""
    if iterations is None:
        return 0.1 if time is None else seconds("time", time), None
    return None if time is None else seconds("time", time), whole("iterations", iterations)


def opponents_budget(time: float | None, iterations: int | None) -> tuple[float | None, int | None]:
    """In an environment the default is small, and repeats with a seed."""
    return budget(time, 100 if time is None and iterations is None else iterations)


def as_text(value: object) -> str:
    """As the command line spells it."""
    return str(int(value)) if isinstance(value, (bool, np.bool_)) else str(value)
