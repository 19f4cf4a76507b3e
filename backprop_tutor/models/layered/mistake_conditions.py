"""Conditions on the layers in which a mistake can be made."""

from collections.abc import Callable

from ...engine.network import Network

Where = Callable[[Network, int], bool]  # whether a mistake can be made in layer l


def anywhere(network: Network, l: int) -> bool:
    return True


def hidden(network: Network, l: int) -> bool:
    return l < network.n


def after_the_first(network: Network, l: int) -> bool:
    return l > 1


def biased(network: Network, l: int) -> bool:
    return network.layers[l].has_bias


def sloped(network: Network, l: int) -> bool:
    """Whether the layer's δ is a product with its slope."""
    return not network.f[l].is_softmax and not network.cancels(l)


def is_softmax(network: Network, l: int) -> bool:
    return network.f[l].is_softmax


def is_square(network: Network, l: int) -> bool:
    return network.sizes[l] == network.sizes[l - 1] > 1


def averaged(network: Network, l: int) -> bool:
    return network.mean and network.examples > 1


def penalised(network: Network, l: int) -> bool:
    return network.penalty_factor > 0
