"""Fine-tuning the transformer on gold text."""

from collections.abc import Sequence
from itertools import accumulate, takewhile

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import get_linear_schedule_with_warmup

from ..common.errors import MweError
from ..common.progress import with_progress
from ..encoder.network import Network
from ..text.sentence import Sentence
from .lessons import IGNORED, LONGEST_SENTENCE, OUTPUTS, Lesson, Tuning, plan_batches

LEARNING_RATE = 6e-5
HEAD_LEARNING_RATE = 10 * LEARNING_RATE
WARM_UP_SHARE = 1 / 12
FROZEN_SHARE = 1 / 4  # of the layers: the lowest change little, and skipping them saves time
# Beside a weight of 1 for each word's tag.
CLASS_WEIGHTS = {"kinds": 0.3, "types": 0.1, "parts_of_speech": 0.1}
FIGURATIVE_WEIGHT = 1.5
SPOT_CHECK_TAG_WEIGHT = 0.3  # such files have no ordinary words to balance their idioms


def fine_tune(files: Sequence[Sequence[Sentence]], tuning: Tuning) -> Network:
    batches = plan_batches(files, tuning.epochs, tuning.most_words)
    if not batches:
        raise MweError(f"The teacher needs --gold sentences of up to {LONGEST_SENTENCE} words.")
    torch.manual_seed(0)
    network = Network(tuning.encoder, OUTPUTS, tuning.layers).train()
    _freeze_lowest_layers(network.encoder)
    groups = [
        {"params": [p for p in network.encoder.parameters() if p.requires_grad]},
        {"params": network.head.parameters(), "lr": HEAD_LEARNING_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, lr=LEARNING_RATE, fused=True)
    warm_up = int(WARM_UP_SHARE * len(batches))
    schedule = get_linear_schedule_with_warmup(optimizer, warm_up, len(batches))
    words_per_batch = np.mean([sum(len(x.sentence.words) for x in batch) for batch in batches])
    for batch in with_progress(batches, "Fine-tuning"):
        with torch.autocast(network.device.type, torch.bfloat16, enabled=tuning.bfloat16):
            logits = network([lesson.sentence for lesson in batch])
        (_loss(logits.float().cpu(), batch) / words_per_batch).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return network.eval()


def _freeze_lowest_layers(encoder: torch.nn.Module) -> None:
    stacks = (module for module in encoder.modules() if isinstance(module, torch.nn.ModuleList))
    layers = next(stacks, None) or [encoder]
    first_tuned = next(layers[int(FROZEN_SHARE * len(layers))].parameters())
    for parameter in takewhile(lambda p: p is not first_tuned, encoder.parameters()):
        parameter.requires_grad_(False)


def _loss(logits: torch.Tensor, batch: Sequence[Lesson]) -> torch.Tensor:
    lengths = [len(lesson.sentence.words) for lesson in batch]
    allowed = torch.from_numpy(np.vstack([lesson.allowed_tags() for lesson in batch]))
    weights = [SPOT_CHECK_TAG_WEIGHT if lesson.sentence.unjudged else 1 for lesson in batch]
    tags = logits[:, OUTPUTS.columns("tags")].log_softmax(1)
    likelihoods = tags.masked_fill(~allowed, -torch.inf).logsumexp(1)
    loss = -(likelihoods * torch.from_numpy(np.repeat(weights, lengths))).sum()

    classes = torch.from_numpy(np.hstack([lesson.classes() for lesson in batch]))
    for (group, weight), targets in zip(CLASS_WEIGHTS.items(), classes, strict=True):
        columns = logits[:, OUTPUTS.columns(group)]
        loss = loss + weight * cross_entropy(
            columns, targets, ignore_index=IGNORED, reduction="sum"
        )

    figurative = logits[:, OUTPUTS.columns("figurative")]
    for start, lesson in zip(accumulate(lengths, initial=0), batch, strict=False):
        for members, is_meant in lesson.spot_checks():
            odds = figurative[[start + member for member in members]].mean()
            target = torch.tensor(float(is_meant))
            loss = loss + FIGURATIVE_WEIGHT * binary_cross_entropy_with_logits(odds, target)
    return loss
