"""A Hugging Face encoder with one linear layer on top. It needs the `teacher` extra."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ..common.errors import MweError
from ..common.storage import read_json
from ..text.sentence import Sentence
from .tags import Outputs

HEAD, OUTPUTS = "head.safetensors", "outputs.json"
BATCH_PIECES = 1024
LONGEST_WORD = 24  # characters; the rest of a word tells nothing, and would crowd out the others
MOST_PIECES = 512


def has_bfloat16() -> bool:
    """It is as accurate as float32, and faster where the processor has it."""
    device = _best_device().type
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    abilities = torch.cpu.get_capabilities()
    return device == "cpu" and any(map(abilities.get, ("avx512_bf16", "amx_bf16")))


def _best_device() -> torch.device:
    return torch.accelerator.current_accelerator(True) or torch.device("cpu")


class Network(torch.nn.Module):
    def __init__(self, source: str, outputs: Outputs, layers: int | None = None) -> None:
        """`source` is a name on the hub or a folder. With `layers`, only the lowest are kept."""
        super().__init__()
        self.outputs = outputs
        try:
            config = AutoConfig.from_pretrained(source)
            if layers:
                config.num_hidden_layers = min(layers, config.num_hidden_layers)
            self.tokenizer = AutoTokenizer.from_pretrained(source)
            self.encoder = AutoModel.from_pretrained(
                source, config=config, use_safetensors=True, dtype=torch.float32
            )
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).splitlines()[0]
            raise MweError(f"Can't load the encoder '{source}': {cause}") from error
        self.head = torch.nn.Linear(config.hidden_size, outputs.width)
        self.device = _best_device()
        self.to(self.device)

    @classmethod
    def load(cls, folder: Path) -> "Network":
        network = cls(str(folder), Outputs(**read_json(folder / OUTPUTS)))
        network.head.load_state_dict(load_file(folder / HEAD))
        return network.eval()

    def at_fastest_precision(self) -> "Network":
        self.encoder.to(torch.bfloat16 if has_bfloat16() else torch.float32)
        return self

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_file(self.head.state_dict(), folder / HEAD)
        (folder / OUTPUTS).write_text(json.dumps(asdict(self.outputs)), encoding="utf-8")

    def forward(self, batch: Sequence[Sentence]) -> torch.Tensor:
        """Logits, with a row for each word of the batch, read off the word's first piece."""
        texts, starts = zip(*map(_spelled, batch), strict=True)
        pieces = self.tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            max_length=min(self.tokenizer.model_max_length, MOST_PIECES),
            return_tensors="pt",
        )
        rows = [row for row, offsets in enumerate(starts) for _ in offsets]
        firsts = [pieces.char_to_token(row, at) or 0 for row, s in enumerate(starts) for at in s]
        states = self.encoder(**pieces.to(self.device)).last_hidden_state
        return self.head(states[rows, firsts].float())

    def read(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        """Each sentence's logits. Sentences of like length share a batch."""
        texts = [_spelled(sentence)[0] for sentence in sentences]
        lengths = [len(ids) for ids in self.tokenizer(texts, verbose=False)["input_ids"]]
        waiting = sorted(range(len(sentences)), key=lambda index: -lengths[index])
        logits: dict[int, np.ndarray] = {}
        while len(logits) < len(waiting):
            size = max(1, BATCH_PIECES // lengths[waiting[len(logits)]])
            batch = waiting[len(logits) : len(logits) + size]
            with torch.inference_mode():
                rows = self([sentences[index] for index in batch]).cpu().numpy()
            ends = np.cumsum([len(sentences[index].words) for index in batch])
            logits.update(zip(batch, np.split(rows, ends[:-1]), strict=True))
        return [logits[index] for index in range(len(sentences))]


def _spelled(sentence: Sentence) -> tuple[str, list[int]]:
    """The sentence's text, and where each word starts."""
    pairs = zip(sentence.words, sentence.spaces, strict=True)
    words = [word[:LONGEST_WORD] + " " * space for word, space in pairs]
    return "".join(words).rstrip(), list(accumulate(map(len, words[:-1]), initial=0))
