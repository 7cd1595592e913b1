"""The training loop of the learned composer and the autoencoder."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np
import optax

Weights = dict[str, Any]
_REPORTS = 10


def descended(
    weights: Weights,
    losses: Callable[..., dict[str, Any]],
    batches: Iterator[tuple[Any, ...]],
    *,
    steps: int,
    rate: float,
) -> Weights:
    """After lowering the sum of `losses(weights, *batch)`: by Muon for matrices, and Adam for the rest."""
    schedule = optax.warmup_cosine_decay_schedule(0, rate, steps // 30 + 1, steps, rate / 50)
    optimiser = optax.chain(
        optax.clip_by_global_norm(1),
        optax.contrib.muon(
            schedule,
            ns_steps=4,
            weight_decay=0.03,
            consistent_rms=0.2,
            muon_weight_dimension_numbers={
                name: optax.contrib.MuonDimensionNumbers() if name.endswith(".matrix") else None
                for name in weights
            },
        ),
    )

    @jax.jit
    def step(weights: Weights, state: Any, batch: tuple[Any, ...]) -> tuple[Weights, Any, dict[str, Any]]:
        def total(weights: Weights) -> tuple[Any, dict[str, Any]]:
            parts = losses(weights, *batch)
            return sum(parts.values()), parts

        gradients, parts = jax.grad(total, has_aux=True)(weights)
        changes, state = optimiser.update(gradients, state, weights)
        return optax.apply_updates(weights, changes), state, parts

    state, lately, start = jax.jit(optimiser.init)(weights), [], time.process_time()
    for number in range(1, steps + 1):
        weights, state, parts = step(weights, state, next(batches))
        lately.append(jax.device_get(parts))
        if number % max(steps // _REPORTS, 1) == 0:
            means = ", ".join(f"{name} {np.mean([one[name] for one in lately]):.3f}" for name in parts)
            print(f"  step {number}, {time.process_time() - start:.0f} CPU s: {means}", flush=True)
            lately.clear()
    return jax.device_get(weights)
