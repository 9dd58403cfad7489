"""Rebuilds a packaged model from its recipe, a JSON file in `configs/packaged`.

A recipe's paths are patterns within a data folder that has `corpus/LANG`, `lexicons/LANG` and
`gold/LANG`. Finished steps are reused.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer

from ..common.errors import MweError, needs_extra
from ..common.storage import read_json
from ..languages import habits_of
from ..lexicon.compiling import empty_lexicon
from ..model.model import Model
from ..model.saving import SavedModel
from ..stats.building import build
from ..teacher.lessons import Tuning
from ..teacher.teach import Teaching
from .settings import TrainingSettings
from .train import learn_model


@dataclass(frozen=True)
class Recipe:
    lang: str
    credits: dict[str, Any]
    corpus: list[str]
    lexicon: list[str]
    teacher: dict[str, Any]  # the fields of `Tuning`, but for the precision
    teacher_gold: list[str]
    teacher_corpus: list[str]
    teacher_words: int
    aims_at_idioms: bool = False
    verb_bias: float = 0
    gold: list[str] = field(default_factory=list)
    reference: list[str] = field(default_factory=list)  # the corpus's general text
    pipeline: str | None = None
    trusts_compounds: bool | None = None


def follow_recipe(
    recipe: Path,
    data: Annotated[Path, typer.Option(help="The folder of corpora, lexicons and gold text.")],
    output: Annotated[Path, typer.Option(help="Gets the model, and the steps on the way to it.")],
) -> None:
    plan = Recipe(**read_json(recipe))
    with needs_extra("teacher", "The teacher"):
        from ..encoder.network import has_bfloat16

    def files(patterns: Sequence[str]) -> list[Path]:
        if missing := [pattern for pattern in patterns if not any(data.glob(pattern))]:
            raise MweError(f"{recipe} needs {data / missing[0]}, which isn't there.")
        return [path for pattern in patterns for path in sorted(data.glob(pattern))]

    lexicon, gold, labelled = files(plan.lexicon), files(plan.gold), output / "labelled.cupt"
    stats = build(files(plan.corpus), output / "stats", lang=plan.lang, progress=True)
    if plan.reference:
        build(files(plan.reference), output / "reference", lang=plan.lang, progress=True)
    # Beside the output, since several languages share a teacher.
    cache = output.parent / "teachers"
    teaching = Teaching(
        files(plan.teacher_gold),
        plan.lang,
        Tuning(**plan.teacher, bfloat16=has_bfloat16()),
        cache,
        lexicon,
        verb_bias=plan.verb_bias,
    )
    teaching.label(files(plan.teacher_corpus), plan.teacher_words, labelled, plan.aims_at_idioms)
    del teaching
    settings = TrainingSettings(
        lexicon=lexicon,
        gold=gold,
        model_labelled=[labelled],
        pipeline=plan.pipeline,
        reference=output / "reference" if plan.reference else None,
        credits=plan.credits,
        progress=True,
        trusts_compounds=plan.trusts_compounds,
    )
    model, summary = learn_model(Model(habits_of(plan.lang), empty_lexicon()), stats, settings)
    SavedModel.of(model).write(output / "model")
    print(f"Wrote {output / 'model'}. F1 on held-out text: {100 * summary['held_out_f1']:.1f}")


if __name__ == "__main__":
    try:
        typer.run(follow_recipe)
    except MweError as error:
        raise SystemExit(f"Error: {error}") from None
