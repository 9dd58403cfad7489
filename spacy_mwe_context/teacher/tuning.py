"""A slow, accurate transformer that labels raw sentences for the fast tagger to learn from.

It needs the `teacher` extra. Nothing that an application runs imports this module.
"""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from ..common.progress import with_progress
from ..text.sentence import KINDS, Expression, Sentence

# Schneider et al.'s (2014) tags: outside, begin and inside, in lower case within a gap.
TAGS = "OBIobi"
FOLLOWERS = {"O": "OB", "B": "Iob", "I": "OBIob", "o": "Iob", "b": "i", "i": "Iobi"}
STEP_COSTS = np.array([[0 if to in FOLLOWERS[tag] else -np.inf for to in TAGS] for tag in TAGS])
IGNORED = -100
TRAINING_BATCH = 16
LABELLING_BATCH = 32
LABELLING_POOL = 4096
LEARNING_RATE = 6e-5


class Teacher(torch.nn.Module):
    def __init__(self, encoder_name: str, bfloat16: bool) -> None:
        super().__init__()
        self.uses_bfloat16 = bfloat16
        self.tokenizer = AutoTokenizer.from_pretrained(encoder_name, add_prefix_space=True)
        self.encoder = AutoModel.from_pretrained(encoder_name, add_pooling_layer=False)
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, len(TAGS) + len(KINDS))

    def forward(self, batch: Sequence[Sentence]) -> tuple[Any, Any]:
        """Tag and kind logits, with a row for each word of the batch."""
        pieces = self.tokenizer(
            [sentence.words for sentence in batch],
            is_split_into_words=True,
            padding=True,
            truncation=True,
            return_tensors="pt",
        )
        with torch.autocast("cpu", torch.bfloat16, enabled=self.uses_bfloat16):
            states = self.encoder(**pieces).last_hidden_state.float()
        rows, first_pieces = [], []
        for row, sentence in enumerate(batch):
            owners = pieces.word_ids(row)
            first_piece = {word: at for at, word in reversed(list(enumerate(owners)))}
            rows += [row] * len(sentence.words)
            first_pieces += [first_piece.get(word, 0) for word in range(len(sentence.words))]
        logits = self.head(states[rows, first_pieces])
        return logits[:, : len(TAGS)], logits[:, len(TAGS) :]


def fine_tune(
    sentences: Sequence[Sentence], encoder_name: str, epochs: int, bfloat16: bool
) -> Teacher:
    torch.manual_seed(0)
    rng = random.Random(0)
    teacher = Teacher(encoder_name, bfloat16).train()
    batches = [batch for _ in range(epochs) for batch in _similar_length_batches(sentences, rng)]
    groups: list[dict[str, Any]] = [
        {"params": [p for p in teacher.encoder.parameters() if p.requires_grad]},
        {"params": teacher.head.parameters(), "lr": 10 * LEARNING_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, lr=LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 12, len(batches))
    loss_of = torch.nn.CrossEntropyLoss(ignore_index=IGNORED, reduction="sum")
    words_per_batch = TRAINING_BATCH * np.mean([len(sentence.words) for sentence in sentences])
    for batch in with_progress(batches, "Fine-tuning"):
        tags, kinds = torch.from_numpy(np.hstack([_targets(sentence) for sentence in batch]))
        tag_logits, kind_logits = teacher(batch)
        loss = loss_of(tag_logits, tags) + 0.3 * loss_of(kind_logits, kinds)
        (loss / words_per_batch).backward()
        torch.nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return teacher.eval()


def label(teacher: Teacher, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """The same sentences with the teacher's expressions."""
    if teacher.uses_bfloat16:
        teacher.encoder.to(torch.bfloat16)
    for start in with_progress(range(0, len(sentences), LABELLING_POOL), "Labelling"):
        pool = sentences[start : start + LABELLING_POOL]
        pieces = teacher.tokenizer([s.words for s in pool], is_split_into_words=True)["input_ids"]
        by_length = sorted(range(len(pool)), key=lambda index: len(pieces[index]))
        found: dict[int, list[Expression]] = {}
        for at in range(0, len(pool), LABELLING_BATCH):
            batch = by_length[at : at + LABELLING_BATCH]
            found.update(zip(batch, _predict(teacher, [pool[i] for i in batch]), strict=True))
        yield from (Sentence(s.words, s.spaces, found[index]) for index, s in enumerate(pool))


def _predict(teacher: Teacher, batch: Sequence[Sentence]) -> Iterator[list[Expression]]:
    with torch.inference_mode():
        logits = teacher(batch)
    ends = np.cumsum([len(sentence.words) for sentence in batch])[:-1]
    tags, kinds = (np.split(part.log_softmax(-1).numpy(), ends) for part in logits)
    for tag_scores, kind_scores in zip(tags, kinds, strict=True):
        yield [
            Expression(tuple(members), KINDS[kind_scores[members].sum(0).argmax()])
            for members in _groups(_best_tags(tag_scores))
        ]


def _similar_length_batches(
    sentences: Sequence[Sentence], rng: random.Random
) -> list[list[Sentence]]:
    ordered = sorted(sentences, key=lambda sentence: len(sentence.words) + rng.uniform(0, 5))
    batches = [ordered[at : at + TRAINING_BATCH] for at in range(0, len(ordered), TRAINING_BATCH)]
    rng.shuffle(batches)
    return batches


def _targets(sentence: Sentence) -> np.ndarray:
    """Row 0 has each word's tag, row 1 the kind of its expression."""
    tags = ["O"] * len(sentence.words)
    kinds = [IGNORED] * len(sentence.words)
    for expression in sorted(sentence.expressions, key=lambda e: e.members):
        first, last = expression.members[0], expression.members[-1]
        begin, inside = "BI" if tags[first] == "O" else "bi"
        tags[first : last + 1] = ["o"] * (last + 1 - first)
        for member in expression.members:
            tags[member] = begin if member == first else inside
            kinds[member] = KINDS.index(expression.kind)
    return np.array([[TAGS.index(tag) for tag in tags], kinds])


def _best_tags(scores: np.ndarray) -> str:
    """Viterbi search for the best well-formed tag sequence."""
    outside = TAGS.index("O")
    best = STEP_COSTS[outside] + scores[0]
    sources = []
    for word_scores in scores[1:]:
        steps = best[:, None] + STEP_COSTS
        sources.append(steps.argmax(0))
        best = steps.max(0) + word_scores
    path = [int((best + STEP_COSTS[:, outside]).argmax())]
    for source in reversed(sources):
        path.append(source[path[-1]])
    return "".join(TAGS[tag] for tag in reversed(path))


def _groups(tags: str) -> list[list[int]]:
    groups: list[list[int]] = []
    open_groups: dict[bool, list[int]] = {}  # by whether the group lies in a gap
    for position, tag in enumerate(tags):
        if tag in "Bb":
            groups.append([])
            open_groups[tag.islower()] = groups[-1]
        if tag in "BbIi":
            open_groups[tag.islower()].append(position)
    return groups
