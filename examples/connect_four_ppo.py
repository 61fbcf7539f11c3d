#!/usr/bin/env python3
"""Stable-Baselines3's PPO learns Connect Four against random play, from either seat and with no mask."""

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import ludex
from ludex.gymnasium import GameEnv

torch.set_num_threads(1)
game = ludex.Game("connect_four")
model = PPO("MlpPolicy", make_vec_env(lambda: GameEnv(game), n_envs=32, seed=1), n_steps=64, batch_size=256,
            n_epochs=4, learning_rate=1e-3, gamma=1, ent_coef=0.01, seed=1, device="cpu")
model.learn(600_000)

env = GameEnv(game)
games, wins = 2000, 0
for number in range(games):
    observation = env.reset(seed=10_000 + number)[0]
    is_over = False
    while not is_over:
        observation, reward, is_over = env.step(model.predict(observation, deterministic=True)[0])[:3]
    wins += reward == 1
print(f"won {wins / games:.1%} of {games} games against random play")
