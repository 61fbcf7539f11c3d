"""Agents that hold a PyTorch network."""

import importlib.util
import unittest

import ludex
from ludex.agents import version_of


@unittest.skipIf(importlib.util.find_spec("torch") is None, "there is no PyTorch")
class Networks(unittest.TestCase):
    def test_a_version_goes_by_the_weights(self) -> None:
        torch = importlib.import_module("torch")

        def version(seed: int) -> str | None:
            torch.manual_seed(seed)
            layers = torch.nn.Sequential(torch.nn.Linear(3, 3), torch.nn.BatchNorm1d(3)).bfloat16()
            return version_of(ludex.Mcts(torch.no_grad()(lambda leaves: layers(leaves))))
        self.assertIsNotNone(version(0))
        self.assertEqual(version(0), version(0))
        self.assertNotEqual(version(0), version(1))
