#!/usr/bin/env python3
"""Measures steps of VectorEnv for each second of processor time, beside PettingZoo's Connect Four."""

import argparse
import random
import time
from collections.abc import Callable

import numpy as np

import ludex


def rate(step: Callable[[], int], seconds: float) -> float:
    """`step` returns how many steps it made."""
    steps, start = 0, time.process_time()
    while time.process_time() - start < seconds:
        steps += step()
    return steps / (time.process_time() - start)


def measure(name: str, count: int, seconds: float) -> None:
    env = ludex.VectorEnv(name, count, seed=1)
    env.reset()

    def step() -> int:
        return len(env.step(env.sample()).player)

    # At first all games are in their openings.
    rate(step, seconds / 2)
    print(f"{name:26} {rate(step, seconds):14,.0f} steps/s, with {len(env.game.observation_names)} entries "
          f"and {len(env.game.actions)} actions")


def measure_pettingzoo(seconds: float) -> None:
    try:
        from pettingzoo.classic.connect_four.connect_four import raw_env
    except ImportError as error:
        print(f"PettingZoo is skipped: {error}")
        return
    env = raw_env()

    def play() -> int:
        env.reset()
        steps = 0
        while not env.terminations[env.agent_selection]:
            env.step(random.choice(np.flatnonzero(env.observe(env.agent_selection)["action_mask"]).tolist()))
            steps += 1
        return steps

    print(f"{'connect_four in PettingZoo':26} {rate(play, seconds):14,.0f} steps/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["connect_four", "hearts", "magic"])
    parser.add_argument("--count", type=int, default=4096, help="games side by side")
    parser.add_argument("--seconds", type=float, default=2)
    arguments = parser.parse_args()
    for name in arguments.games:
        measure(name, arguments.count, arguments.seconds)
    measure_pettingzoo(arguments.seconds)


if __name__ == "__main__":
    main()
