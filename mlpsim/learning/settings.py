"""Declares the settings of backpropagation, and of when to stop."""

from typing import Annotated, Literal

from pydantic import Field

from mlpsim.network import rule_arithmetic
from mlpsim.network.backprop import Descent
from mlpsim.network.settings import NetworkSettings
from mlpsim.network.update_rules import RULES, Adaptation, UpdateRule, update_rule
from mlpsim.settings import ANY_CASE, AS_DECIMAL, AS_PARTS, Effect, LiveChoices, one_of, setting

MOST_EPOCHS = 100_000_000
MOST_SHIFT = 16

Share = Annotated[float, Field(ge=0, lt=1), AS_DECIMAL]
ClassWeights = Annotated[tuple[Annotated[float, Field(gt=0, le=1e6)], ...], Field(min_length=2), AS_PARTS]
_RULE_TITLES = LiveChoices(lambda: {name: rule.title for name, rule in RULES.items()})


class BackpropSettings(NetworkSettings):
    rule: Annotated[str, ANY_CASE, one_of(_RULE_TITLES, "mlpsim.register_rule")] = setting(
        "Rule",
        "How the slopes of the error are turned into changes of the weights. Plain descent uses one "
        "learning rate for all weights. The other rules adapt the step of each weight. Adam and RMSprop "
        "work with any batch size, and the rest update once in each epoch.",
        Effect.NEW_RUN,
        default="momentum",
        choices=_RULE_TITLES,
        choice_needs=LiveChoices(
            lambda: {name: "backprop" for name in RULES if not RULES[name].trains_cascades}
        ),
    )
    rate: Annotated[float, Field(gt=0, le=1000), AS_DECIMAL] = setting(
        "Learning rate",
        "The learning rate η sets the size of each change of the weights. If it is too small, learning is "
        "slow. If it is too large, the error jumps up and down. Try 0.01 to 0.5, or 0.001 with Adam and "
        "RMSprop.",
        Effect.LIVE,
        default=0.3,
        slider=(0.0001, 3),
        needs=("a rate", "descent"),
    )
    rate_gain: Annotated[float, Field(ge=0, le=1000), AS_DECIMAL] = setting(
        "Rate gain",
        "Each weight has its own rate, which starts at the learning rate. It grows by this amount, κ, in "
        "each epoch in which the weight's slope keeps its sign. Try 0.05 to 1, or less with summed "
        "gradients.",
        Effect.LIVE,
        default=0.3,
        slider=(0.001, 3),
        needs=("delta-bar-delta",),
        place="Learning",
    )
    rate_cut: Annotated[float, Field(gt=0, le=1), AS_DECIMAL] = setting(
        "Rate cut",
        "A weight's own rate is multiplied by this, ψ, when its slope changes sign. Try 0.5 to 0.9.",
        Effect.LIVE,
        default=rule_arithmetic.RATE_CUT,
        slider=(0.05, 1),
        needs=("delta-bar-delta",),
        place="Learning more",
    )
    slope_averaging: Share = setting(
        "Averaging",
        "The sign of each new slope is compared with an average of the earlier slopes. In each epoch, this "
        "share θ of the old average is kept. With 0, the average is just the last slope. Try 0.5 to 0.9.",
        Effect.LIVE,
        default=rule_arithmetic.AVERAGING,
        slider=(0, 0.99),
        needs=("delta-bar-delta",),
        place="Learning more",
    )
    beta1: Share = setting(
        "Beta 1",
        "Adam steps along a running average of each slope, which keeps this share, β₁, of itself at each "
        "update. It acts like momentum. 0.9 is usual.",
        Effect.LIVE,
        default=0.9,
        needs=("Adam",),
        place="Learning more",
    )
    beta2: Share = setting(
        "Beta 2",
        "Adam divides each step by the root of a running average of the slope's square, which keeps this "
        "share, β₂, of itself at each update. 0.999 is usual.",
        Effect.LIVE,
        default=0.999,
        needs=("Adam",),
        place="Learning more",
    )
    square_averaging: Share = setting(
        "Averaging",
        "RMSprop divides each step by the root of a running average of the slope's square, which keeps this "
        "share, ρ, of itself at each update. Try 0.9 to 0.99.",
        Effect.LIVE,
        default=0.99,
        needs=("RMSprop",),
        place="Learning more",
    )
    slope_decay: Annotated[float, Field(ge=0, lt=1), AS_DECIMAL] = setting(
        "Slope decay",
        "This share of each weight is added to its slope. Without it, steps that keep growing can "
        "leave a unit stuck at the flat end of its curve. Try 0.00001 to 0.0001.",
        Effect.LIVE,
        default=1e-5,
        slider=(1e-6, 0.01),
        needs=("growing steps",),
        place="Learning more",
    )
    momentum: Annotated[float, Field(ge=0, lt=1), AS_DECIMAL] = setting(
        "Momentum",
        "The share α of a weight's previous change that is added to its next change. It speeds up learning "
        "where the slope keeps its direction. Try 0 to 0.9.",
        Effect.LIVE,
        default=0.3,
        slider=(0, 0.99),
        needs=("momentum", "descent"),
    )
    decay: Annotated[float, Field(ge=0, lt=1), AS_DECIMAL] = setting(
        "Weight decay",
        "Each update shrinks every weight except the biases by this share, ε. Small weights reduce "
        "overfitting. Try 0.00001 to 0.001.",
        Effect.LIVE,
        default=0.0,
        slider=(1e-6, 0.01),
    )
    noise: Annotated[float, Field(ge=0, le=100), AS_DECIMAL] = setting(
        "Input noise",
        "Random noise is added to the inputs each time that an example is used (jitter), which reduces "
        "overfitting. This is its standard deviation. Try 0.05 to 0.3.",
        Effect.LIVE,
        default=0.0,
        slider=(0, 1),
    )
    batch: Annotated[Annotated[int, Field(ge=1)] | Literal["all"], ANY_CASE] = setting(
        "Update",
        "How many examples are used for each change of the weights: one, a mini-batch such as 32, or all of "
        "them.",
        Effect.LIVE,
        default=1,
        needs=("any batch size",),
    )
    batch_gradient: Annotated[Literal["mean", "sum"], ANY_CASE] = setting(
        "Batch gradient",
        "Whether the gradients of a batch are averaged or added up. With the mean, one learning rate suits "
        "any batch size. Many published rates assume the sum.",
        Effect.LIVE,
        default="mean",
        choices={"mean": "mean", "sum": "sum"},
        needs=("batches", "a rate"),
    )
    shuffle: bool = setting(
        "Shuffle",
        "Presents the examples in a new order each epoch, rather than as they were read.",
        Effect.LIVE,
        default=True,
        needs=("any batch size", "several updates"),
    )
    momentum_form: Annotated[Literal["classic", "averaged", "nesterov"], ANY_CASE] = setting(
        "Momentum form",
        "Classic: Δw = −η·g + α·Δw. Averaged: Δw = −(1 − α)·η·g + α·Δw, "
        "whose steps at α = 0.9 are ten times smaller. Nesterov's looks ahead along the momentum, "
        "and so overshoots less.",
        Effect.LIVE,
        default="classic",
        choices={"classic": "classic", "averaged": "averaged", "nesterov": "Nesterov"},
        needs=("momentum", "some momentum"),
    )
    l2: Annotated[float, Field(ge=0, le=100), AS_DECIMAL] = setting(
        "L2 penalty",
        "Adds γ·Σw² to the error. Without momentum it equals a decay of 2ηγ. Try 0.00001 to 0.001.",
        Effect.LIVE,
        default=0.0,
        slider=(1e-6, 0.01),
    )
    l1: Annotated[float, Field(ge=0, le=100), AS_DECIMAL] = setting(
        "L1 penalty",
        "Adds λ·Σ|w| to the error, which pulls the weights that help little to about zero. "
        "Try 0.00001 to 0.001.",
        Effect.LIVE,
        default=0.0,
        slider=(1e-6, 0.01),
        place="Learning more",
    )
    dropout: Annotated[float, Field(ge=0, le=0.95), AS_DECIMAL] = setting(
        "Dropout",
        "The chance that a hidden unit is left out for one training example, so that no unit can rely on "
        "another. Try 0.1 to 0.5 on large layers.",
        Effect.LIVE,
        default=0.0,
        slider=(0, 0.9),
        needs=("hidden units",),
        place="Learning more",
    )
    class_weights: Annotated[Literal["balanced"], ANY_CASE] | ClassWeights | None = setting(
        "Class weights",
        "How much an example of each class counts in the error. With balanced, a rare class counts as much "
        "as a common one. Or give a number for each class in order, such as 1, 5.",
        Effect.NEW_RUN,
        default=None,
        needs=("classes",),
        place="Learning more",
        unset="equal",
    )
    schedule: Annotated[Literal["constant", "step", "cosine"], ANY_CASE] = setting(
        "Rate schedule",
        "Lowers the learning rate as training goes on, so that the weights can settle: in steps, or smoothly "
        "along half a cosine wave.",
        Effect.LIVE,
        default="constant",
        choices={"constant": "constant", "step": "step", "cosine": "cosine"},
        needs=("a shared rate",),
        place="Learning more",
    )
    schedule_epochs: Annotated[int, Field(ge=1, le=MOST_EPOCHS)] = setting(
        "Period",
        "The number of epochs between two steps of the schedule. For a cosine, it is the number of epochs "
        "in which the rate falls to zero before it begins again.",
        Effect.LIVE,
        default=100,
        needs=("a shared rate", "a schedule"),
        place="Learning more",
    )
    step_factor: Annotated[float, Field(gt=0, le=1), AS_DECIMAL] = setting(
        "Step factor",
        "Each step of the schedule multiplies the learning rate by this. Try 0.1 to 0.5.",
        Effect.LIVE,
        default=0.5,
        needs=("a shared rate", "a step schedule"),
        place="Learning more",
    )
    warm_up: Annotated[int, Field(ge=0, le=MOST_EPOCHS)] = setting(
        "Warm-up",
        "The learning rate rises evenly to its full size over this many first epochs. Try 3 to 10.",
        Effect.LIVE,
        default=0,
        needs=("a shared rate",),
        place="Learning more",
    )
    weight_noise: Annotated[float, Field(ge=0, le=100), AS_DECIMAL] = setting(
        "Weight noise",
        "Random noise is added to the weights while each gradient is computed. This is its standard "
        "deviation. Try 0.01 to 0.1.",
        Effect.LIVE,
        default=0.0,
        slider=(0, 0.5),
    )
    shift: Annotated[int, Field(ge=0, le=MOST_SHIFT)] = setting(
        "Image shifts",
        "Moves each training image at random by up to this many pixels. Try 1 or 2.",
        Effect.LIVE,
        default=0,
        needs=("images", "no principal axes"),
    )
    epochs: Annotated[int, Field(ge=0, le=MOST_EPOCHS)] = setting(
        "Epochs",
        "How long training lasts. An epoch is one pass through all the training examples. 100 are "
        "enough for faces.",
        Effect.LIVE,
        default=200,
    )
    keep: Annotated[Literal["best", "last"], ANY_CASE] = setting(
        "Early stopping",
        "Which weights are scored, exported and used to predict: those with the lowest validation "
        "error, or the last ones.",
        Effect.LIVE,
        default="best",
        choices={"best": "keep best", "last": "keep last"},
        needs=("validation",),
    )
    # New runs get "minimized" from experiment/setup/defaults.py. A project without it keeps "squared".
    best_by: Annotated[Literal["minimized", "squared"], ANY_CASE] = setting(
        "Best by",
        "Which validation error is used for early stopping and patience: the one that training minimizes, "
        "such as cross-entropy, or the plain squared error.",
        Effect.LIVE,
        default="squared",
        choices={"minimized": "minimized error", "squared": "squared error"},
        needs=("validation", "another error"),
        place="Stopping more",
    )
    patience: Annotated[int, Field(ge=1, le=MOST_EPOCHS)] | None = setting(
        "Patience",
        "Stops after this many epochs without a lower validation error. Try 20 to 100.",
        Effect.LIVE,
        default=None,
        needs=("validation",),
        unset="off",
    )
    target_error: Annotated[float, AS_DECIMAL, Field(ge=0)] | None = setting(
        "Stop at error",
        "Stops once the squared training error is this low, such as 0.001.",
        Effect.LIVE,
        default=None,
        unset="off",
    )
    target_accuracy: Annotated[float, AS_DECIMAL, Field(gt=0, le=1)] | None = setting(
        "Stop at accuracy",
        "Stops once the validation accuracy is this high, from 0 to 1, such as 0.9.",
        Effect.LIVE,
        default=None,
        needs=("validation", "classes"),
        unset="off",
    )
    seed: Annotated[int, Field(ge=0, lt=2**32)] = setting(
        "Seed",
        "The number that decides the random first weights, the order of the examples and the noise. The "
        "same seed gives the same run.",
        Effect.NEW_RUN,
        default=1,
    )

    @property
    def update_rule(self) -> UpdateRule:
        """Return the object that the `rule` setting names."""
        return update_rule(self.rule)

    @property
    def adaptive(self) -> bool:
        """Return whether the rule gives each weight a step of its own."""
        return self.update_rule.adaptive

    @property
    def descent(self) -> Descent:
        """Return how gradients become steps, before any schedule."""
        nesterov = self.momentum_form == "nesterov" and self.update_rule.has_momentum
        return Descent(self.rate * self._damping, self.momentum, self.decay, self.l2, self.l1, nesterov)

    def adaptation(self, update: int) -> Adaptation:
        """Return what the rule needs beyond the descent, for the update of this number."""
        has_betas = self.update_rule.has_betas
        return Adaptation(
            gain=self.rate_gain,
            cut=self.rate_cut,
            damping=self._damping,
            slope_decay=self.slope_decay,
            slope_averaging=self.beta1 if has_betas else self.slope_averaging,
            square_averaging=self.beta2 if has_betas else self.square_averaging,
            update=update,
        )

    @property
    def batch_mean(self) -> bool:
        """Return whether a batch's gradients are averaged.

        A rule without a rate sees only signs. The choice is then hidden, and must not act through penalties.
        """
        return self.batch_gradient == "mean" or not self.update_rule.has_rate

    @property
    def _damping(self) -> float:
        if self.momentum_form == "averaged" and self.update_rule.has_momentum:
            return 1 - self.momentum
        return 1.0

    def batch_size(self, examples: int) -> int:
        """Return how many of the examples go into one update."""
        if self.batch == "all" or self.update_rule.whole_batch:
            return examples
        return min(self.batch, examples)
