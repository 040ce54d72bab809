"""Hands a large network's mini-batches to the kernels that share them among the processor's cores."""

from dataclasses import replace

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning.kernel_arguments import example_arrays, kernel_settings
from mlpsim.learning.layouts import PanelLayout
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import State
from mlpsim.network.activations import Floats
from mlpsim.network.kernels import large_batches, teamwork
from mlpsim.network.kernels.large_batches import MOST_EXAMPLES, PANEL
from mlpsim.network.kernels.teamwork import Teammate
from mlpsim.network.network import Network
from mlpsim.network.randomness import noise_pool

FEWEST_WEIGHTS, SMALLEST_BATCH = 50_000, 12  # below these, the other kernels are as fast
_WORK_FOR_A_THREAD = 1_000_000  # weights times examples; with less, a thread would mostly wait


def suits(network: Network, settings: BackpropSettings, examples: int) -> bool:
    """Return whether these kernels can train the network, and are the fastest for it."""
    return (
        not (settings.update_rule.whole_batch or settings.weight_noise)
        and settings.batch_size(examples) >= SMALLEST_BATCH
        and sum(weights.size for weights in network.weights) >= FEWEST_WEIGHTS
        and network.is_layered
    )


def learn(state: State, problem: Problem, settings: BackpropSettings, stop: int) -> State:
    """Return the state after the batches up to the position `stop` in its epoch."""
    layout, options = PanelLayout(state.network), kernel_settings(settings, problem, state.epoch)
    net, adapter, groups = layout.net(state), layout.adapter(state, settings), layout.groups()
    data, order = example_arrays(problem.train, problem, settings), np.empty(len(problem.train), np.int64)
    pool, start = noise_pool(state.network.places[-1].stop), state.position

    def work(me: Teammate) -> None:
        own = layout.thread_buffers()
        large_batches.learn_large_batches(
            me, own, net, groups, data, options, adapter, pool, order, state.epoch, start, stop
        )

    threads = layout.size * min(options.batch, MOST_EXAMPLES) // _WORK_FOR_A_THREAD
    teamwork.work_together(work, max(len(groups), MOST_EXAMPLES // PANEL), threads)
    adapter.updates[0] += len(range(start, stop, options.batch))
    return replace(
        state,
        network=layout.network(net.weights),
        last_steps=layout.unpack(net.last_step) if settings.update_rule.remembers_steps else state.last_steps,
        position=stop,
        memory=layout.memory(adapter, settings),
    )


def outputs(network: Network, inputs: Floats) -> Floats:
    """Return the network's outputs, computed in float32."""
    layout = PanelLayout(network)
    net = layout.net_to_score(rows=PANEL * teamwork.cores())
    found = np.empty((len(inputs), network.layers[-1].units), np.float32)
    rows = np.ascontiguousarray(inputs, np.float32)

    def work(me: Teammate) -> None:
        large_batches.compute_outputs(me, layout.thread_buffers(), net, rows, found)

    panels = -(-len(inputs) // PANEL)
    teamwork.work_together(work, panels, min(layout.size * len(inputs) // _WORK_FOR_A_THREAD, panels))
    return found.astype(np.float64)
