"""The notations in which courses write backpropagation. They differ in symbols and signs, not in the step."""

from dataclasses import dataclass, replace

from mlpsim.experiment.backprop_steps.names import source_unit
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.network.network import Network

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")


@dataclass(frozen=True)
class Symbols:
    """The LaTeX for one unit and its neighbors. The defaults are those of the delta rule."""

    index: str = "j"  # of the unit
    source_index: str = "i"  # of a unit that feeds it
    fed_index: str = "k"  # of a unit that it feeds
    net: str = r"\mathrm{net}_j"
    sibling_net: str = r"\mathrm{net}_k"  # of any unit of its layer, in the sum of a softmax
    sibling_index: str = "k"
    output: str = "y_j"
    output_squared: str = "y_j^2"
    net_squared: str = r"\mathrm{net}_j^2"
    target: str = "t_j"
    input: str = "x_i"
    weight: str = "w_{ji}"
    bias: str = "b_j"
    outgoing_weight: str = "w_{kj}"
    delta: str = r"\delta_j"
    fed_delta: str = r"\delta_k"
    blame: str = "e_j"
    slope: str = r"f'(\mathrm{net}_j)"
    error: str = "E"
    rate: str = r"\eta"
    momentum: str = r"\alpha"
    penalty: str = r"2\gamma"  # what multiplies a weight in the gradient of the L2 penalty
    l1_penalty: str = r"\lambda"


@dataclass(frozen=True)
class Notation:
    """The delta rule, in which w_ji runs from unit i to unit j. The other notations change parts of it."""

    sign: int = 1  # its delta is this times the trace's, which is −∂E/∂net
    delta_caption: str = "Its delta"
    # The following are plain text, for labels.
    delta: str = "δ"
    short_delta: str = "δ"
    error: str = "E"
    weight: str = "w"
    target: str = "t"
    output: str = "y"
    net: str = "net"
    gradient_rule: str = "−δ · x"

    def symbols(self, network: Network, layer: int) -> Symbols:
        """Return the symbols for a unit of this layer."""
        return Symbols()

    def index_note(self, network: Network) -> str:
        """Return a sentence on how to read the indices, if the formulas need one."""
        return ""

    def layer_name(self, network: Network, layer: int) -> str:
        """Return what the diagram calls a layer. The inputs are layer −1."""
        if layer < 0:
            return "Input"
        if layer == len(network.layers) - 1:
            return "Output"
        return "Hidden" if len(network.layers) == 2 else f"Hidden {layer + 1}"

    def weight_label(self, network: Network, at: Weight) -> str:
        """Return a weight's symbol with its units' numbers filled in, as plain text such as "w₂₁"."""
        if at.source == network.layers[at.layer].fan_in:
            return "b" + _subscript(at.unit)
        # Where a layer reads several others, its sources are counted through all of them.
        source = source_unit(network, at).number if network.is_layered else at.source
        return self.weight + self._weight_indices(at.unit, source)

    def _weight_indices(self, unit: int, source: int) -> str:
        return _subscript(unit, source)


class _ChainRule(Notation):
    """Writes each delta as the derivative that it is."""

    def symbols(self, network: Network, layer: int) -> Symbols:
        return Symbols(
            delta=r"\frac{\partial E}{\partial \mathrm{net}_j}",
            fed_delta=r"\frac{\partial E}{\partial \mathrm{net}_k}",
            blame=r"\frac{\partial E}{\partial y_j}",
            slope=r"\frac{\partial y_j}{\partial \mathrm{net}_j}",
        )


class _FromTo(Notation):
    """Writes w_jk for the weight from j to k. An output is k, a hidden unit j, and what feeds that i."""

    def symbols(self, network: Network, layer: int) -> Symbols:
        if layer < len(network.layers) - 1:
            hidden = Symbols(weight="w_{ij}", outgoing_weight="w_{jk}")
            return replace(hidden, input="y_i") if network.layers[layer].first_source else hidden
        return Symbols(
            index="k",
            source_index="j",
            net=r"\mathrm{net}_k",
            sibling_net=r"\mathrm{net}_m",
            sibling_index="m",
            output="y_k",
            output_squared="y_k^2",
            net_squared=r"\mathrm{net}_k^2",
            target="t_k",
            input="y_j" if network.layers[layer].first_source else "x_j",
            weight="w_{jk}",
            bias="b_k",
            delta=r"\delta_k",
            blame="e_k",
            slope=r"f'(\mathrm{net}_k)",
        )

    def index_note(self, network: Network) -> str:
        return "A weight runs from its first index to its second."

    def _weight_indices(self, unit: int, source: int) -> str:
        return _subscript(source, unit)


class _LayerSuperscripts(Notation):
    """Writes J(W), with the inputs as layer 1 and W^(l)_ij from unit j of layer l to unit i of the next."""

    def symbols(self, network: Network, layer: int) -> Symbols:
        before, own, after = (f"^{{({layer + n})}}" if network.is_layered else "" for n in (1, 2, 3))
        return Symbols(
            index="i",
            source_index="j",
            fed_index="k",
            net=f"z_i{own}",
            sibling_net=f"z_k{own}",
            output=f"a_i{own}",
            output_squared=f"(a_i{own})^2",
            net_squared=f"(z_i{own})^2",
            target="y_i",
            input=f"a_j{before}",
            weight=f"W_{{ij}}{before}",
            bias=f"b_i{before}",
            outgoing_weight=f"W_{{ki}}{own}",
            delta=rf"\delta_i{own}",
            fed_delta=rf"\delta_k{after}",
            blame=rf"\frac{{\partial J}}{{\partial a_i{own}}}",
            slope=f"f'(z_i{own})",
            error="J(W)",
            rate=r"\alpha",
            momentum=r"\mu",
            penalty=r"\lambda",
            l1_penalty=r"\lambda_1",
        )

    def index_note(self, network: Network) -> str:
        if network.is_layered:
            return "The inputs are layer 1. A weight runs from its second index to its first."
        return "Units here read several layers, so the symbols have no layer numbers."

    def layer_name(self, network: Network, layer: int) -> str:
        return f"Layer {layer + 2}" if network.is_layered else super().layer_name(network, layer)

    def weight_label(self, network: Network, at: Weight) -> str:
        label = super().weight_label(network, at)
        return label + f"({at.layer + 1})".translate(_SUPERSCRIPTS) if network.is_layered else label


def _subscript(*places: int) -> str:
    """Write places, which count from 0, as indices from 1. A comma parts them if one has several digits."""
    separator = "," if max(places) >= 9 else ""
    return separator.join(str(place + 1) for place in places).translate(_SUBSCRIPTS)


NOTATIONS: dict[str, Notation] = {
    "delta": Notation(),
    "chain": _ChainRule(
        sign=-1,
        delta_caption="The chain rule",
        delta="∂E/∂net",
        short_delta="∂",
        gradient_rule="∂E/∂net · x",
    ),
    "from-to": _FromTo(gradient_rule="−δ · input"),
    "layers": _LayerSuperscripts(
        sign=-1, error="J", weight="W", target="y", output="a", net="z", gradient_rule="δ · a"
    ),
}
