"""Small walkthroughs made on the spot."""

import re
from pathlib import Path

from mlpsim.walkthroughs.reading import read_walkthrough

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "walkthroughs.md"

# One of everything, on data that trains in a moment.
LESSON = """\
# Rates

How fast should it learn?

```yaml
minutes: 5
setups:
  slow: {source: moons, examples: 60, rate: 0.0005, epochs: 20}
```

## Slow

The rate is {{ rate }}.

```yaml
setup: slow
only: []
spotlight: train error-view
predict:
  question: Will it learn?
  choices:
    - {text: It will, right: train_error < 0.06}
    - {text: It will not, right: train_error >= 0.06}
  explain: The steps are tiny.
task:
  goal: Press **Train**.
  check: finished
  solution: train
  remember: {slow_error: train_error}
```

## Count

It has run for {{ epoch }} epochs.

```yaml
ask:
  question: How many updates was that?
  number: updates
  hint: Multiply.
  mistakes:
    - {when: answer == epoch, hint: That is the epochs.}
  explain: One for each example.
```

## Faster

```yaml
setup: slow
only: rate momentum
spotlight: rate
task:
  goal: Beat {{ slow_error }} by a third.
  check: finished and train_error < slow_error / 1.5
  solution: [set: {rate: 0.3}, train]
  mistakes:
    - when: rate < 0.01
      hint: Be bolder than {{ rate }}.
      example: [set: {rate: 0.001}, train]
  explain: Much better.
```

## Choose

```yaml
ask:
  question: Which rate did better?
  choices:
    - {text: The small one, hint: Look at the curves.}
    - {text: The large one, right: yes}
```

## Reflect

```yaml
ask:
  question: What did you learn?
  explain: Small steps waste time.
```
"""


def manual_example():
    return re.search(r"````markdown\n(.*?)````", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]


def edited(old, new, text=LESSON):
    assert text.count(old) == 1, f"{old} is there {text.count(old)} times."
    return text.replace(old, new)


def line_of(fragment, text):
    return text[: text.index(fragment)].count("\n") + 1


def one_step(block, text=""):
    return f"# Title\n\n## Step\n\n{text}\n\n```yaml\n{block}\n```\n"


def version_2(text):
    """Return a walkthrough from `one_step` in the version of the format that is checked strictly."""
    return edited("# Title\n", "# Title\n\n```yaml\nversion: 2\n```\n", text)


def write(folder, text=LESSON, name="lesson.md"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def read(folder, text=LESSON):
    return read_walkthrough(write(folder, text))
