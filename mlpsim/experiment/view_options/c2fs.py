"""The views of choosing inputs, and their options."""

from mlpsim.settings import Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "scores": ("grow", "every input's score in a round of C2FS, and the winner"),
    "rounds": ("grow", "selection error against the number of inputs chosen"),
    "chosen": ("grow", "the inputs chosen so far, in order"),
    "shares": ("grow", "the four-way split of C2FS, and what each part is for"),
    "baselines": ("grow", "C2FS beside gain ratio, a wrapper and cascade correlation on all inputs"),
}


class C2fsOptions(Settings):
    baselines: bool = setting(
        "Baselines",
        "Shows the comparison with the baselines in place of the cascade.",
        Effect.LIVE,
        default=False,
    )
