"""What a model is learned from. `train`, the workflow and `spacy train` each fill one in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..common.errors import MweError
from ..common.storage import AnyPath, read_json

_CREDIT_KEYS = ("description", "sources", "license", "command")


@dataclass(frozen=True)
class TrainingSettings:
    """The fields mean what the options of `train` do."""

    labels: Sequence[Path] = ()
    lexicon: Sequence[Path] = ()
    gold: Sequence[Path] = ()
    model_labelled: Sequence[Path] = ()
    pipeline: str | None = None
    features: str = "extended"
    reference: AnyPath | None = None
    credits: Mapping[str, Any] = field(default_factory=dict)
    encoding: str = "utf-8"
    skip_bad: bool = False
    progress: bool = False
    trusts_compounds: bool | None = None  # see trust.py

    @property
    def annotated(self) -> list[Path]:
        return [*self.gold, *self.model_labelled]

    def file_names(self) -> dict[str, list[str]]:
        roles = ("labels", "lexicon", "gold", "model_labelled")
        names = {role: [path.name for path in getattr(self, role)] for role in roles}
        return {role: names[role] for role in roles if names[role]}

    def check(self, has_base: bool) -> None:
        if has_base and self.annotated:
            raise MweError("--base keeps its own tagger. To train one on --gold, leave --base out.")
        if not (has_base or self.file_names()):
            raise MweError("There is nothing to learn from. Give --labels, --lexicon or --gold.")
        if self.pipeline and not self.annotated:
            raise MweError(
                "--pipeline is for a tagger, which needs annotated text. Give --gold too."
            )


def read_credits(about: AnyPath | None) -> dict[str, Any]:
    credits = read_json(Path(about)) if about else {}
    if not isinstance(credits, dict) or not set(credits) <= set(_CREDIT_KEYS):
        raise MweError(f"{about} must be a JSON object with some of: {', '.join(_CREDIT_KEYS)}.")
    return credits
