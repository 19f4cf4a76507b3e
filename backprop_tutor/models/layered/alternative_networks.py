"""Networks that differ from one by a single convention, and in which other numbers are right."""

from collections.abc import Iterator
from dataclasses import replace

from ...engine.activations import ACTIVATIONS
from ...engine.losses import LOSSES
from ...engine.network import PENALTY_FORMS, Network


def neighbouring_networks(network: Network) -> Iterator[tuple[str, Network]]:
    """Each neighbour, after the words that would say so in a scenario."""
    for loss in LOSSES.values():
        if loss is not network.loss and loss.partner in (None, network.f[network.n].name):
            yield f"`loss: {loss.name}`", replace(network, loss=loss)

    with_biases = {l: layer for l, layer in network.layers.items() if layer.has_bias}
    for bias in ("frozen", "trained", "shared"):
        changed = {l: layer._replace(bias=bias) for l, layer in with_biases.items() if layer.bias != bias}
        if changed:
            yield f"`bias: {bias}`", replace(network, layers={**network.layers, **changed})

    for name in ("sigmoid", "tanh", "relu"):
        if network.n > 1 and name != network.f[1].name:
            hidden = {
                l: network.layers[l]._replace(activation=ACTIVATIONS[name]) for l in range(1, network.n)
            }
            yield (
                f"hidden layers with `activation: {name}`",
                replace(network, layers={**network.layers, **hidden}),
            )

    if network.examples > 1:
        other = "sum" if network.mean else "mean"
        yield f"`reduction: {other}`", replace(network, mean=not network.mean)
    if network.lam:
        for form in PENALTY_FORMS:
            if form != network.penalty_form:
                yield f"a penalty with `form: {form}`", replace(network, penalty_form=form)
        yield "no penalty, `lambda: 0`", replace(network, lam=0.0)
