"""Takes samples in interleaved rounds, so that a drifting machine slows every subject alike."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

Subject = TypeVar("Subject")
Sample = TypeVar("Sample")


def interleave(
    subjects: Iterable[Subject], sample: Callable[[Subject], Sample], rounds: int
) -> dict[Subject, list[Sample]]:
    """Samples each subject once a round. The subjects take turns at going first."""
    order = deque(subjects)
    samples: dict[Subject, list[Sample]] = {subject: [] for subject in order}
    for _ in range(rounds):
        for subject in order:
            samples[subject].append(sample(subject))
        order.rotate(-1)
    return samples
