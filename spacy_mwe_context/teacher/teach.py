"""`teach`: a transformer learns from gold text, and labels raw text or becomes a model."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from pathlib import Path

from ..common.errors import MweError, needs_extra
from ..common.hashing import Table
from ..common.storage import AnyPath, new_text_file
from ..encoder.judging import Judge
from ..formats.annotated import CUPT_HEADER, as_cupt
from ..formats.corpus import ReadOptions, corpus_files
from ..formats.gold import read_gold
from ..formats.wordlists import read_known
from ..languages import habits_of
from ..lexicon.compiling import empty_lexicon
from ..matching.entries import listed_table, parse_entries
from ..model.model import Model
from ..model.saving import SavedModel, check_model_output, files_of, has_packaged_model, load_model
from ..text.sentence import Sentence
from .aiming import sample_uses
from .labelling import labelled
from .lessons import Tuning
from .sampling import sample_sentences

ACCURATE_THRESHOLD = 0.32


@dataclass
class Teaching:
    """One teacher. It is tuned when first needed, and its work is kept in the folder `cache`."""

    gold: Sequence[Path]
    lang: str
    tuning: Tuning
    cache: Path
    lexicon: Sequence[Path] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    # In a language that it wasn't tuned on, a teacher marks far fewer verbs than annotators do.
    verb_bias: float = 0

    def __post_init__(self) -> None:
        with needs_extra("teacher", "The teacher"):
            from . import cache  # noqa: F401

    @cached_property
    def _files(self) -> list[list[Sentence]]:
        bad = self.options.bad_records()
        files = [list(read_gold(path, self.options.encoding, bad)) for path in self.gold]
        if not any(sentence.expressions for sentence in chain(*files)):
            raise MweError("The teacher needs --gold text in which expressions are marked.")
        return files

    @cached_property
    def _judges_idioms(self) -> bool:
        return any(s.non_expressions and s.unjudged for s in chain(*self._files))

    @cached_property
    def _known(self) -> Table:
        encoding, bad = self.options.encoding, self.options.bad_records()
        listed = (item for path in self.lexicon for item in read_known(path, encoding, bad))
        return listed_table(parse_entries(listed, habits_of(self.lang)))

    @cached_property
    def _folder(self) -> Path:
        from .cache import tuned_teacher

        return tuned_teacher(self.gold, self._files, self.tuning, self.cache)

    def label(self, corpus: Sequence[Path], words: int, output: Path, aims: bool = True) -> int:
        """Returns the number of model-labelled sentences written."""
        from .cache import Reader

        files, habits = corpus_files(corpus, outside=self.cache.resolve()), habits_of(self.lang)
        judge = Judge(self._known, habits, self._judges_idioms)
        samples = [sample_sentences(files, self.lang, self.options, words)]
        if aims:
            uses = sample_uses(files, habits, self.options, self._known, chain(*self._files))
            samples.append(uses)
        reader = Reader(self._folder, self.tuning.bfloat16, self.verb_bias)
        seen, numbers = set(), count(1)
        with new_text_file(output) as out:
            out.write(CUPT_HEADER)
            for sentence in labelled(chain.from_iterable(map(reader.read, samples)), judge, habits):
                if sentence.text.strip() not in seen:
                    seen.add(sentence.text.strip())
                    out.write(as_cupt(sentence, next(numbers)))
        return len(seen)

    def save(self, output: Path, base: AnyPath | None) -> None:
        """As a model, with the lexicon and the tagger of `base` or of the packaged model."""
        from ..encoder.proposing import ABILITIES

        check_model_output(output)
        if base is not None or has_packaged_model(self.lang):
            model = load_model(base, self.lang)
        else:
            model = Model(habits_of(self.lang), replace(empty_lexicon(), entries=self._known))
        abilities = json.dumps({"judges_idioms": self._judges_idioms}).encode()
        record = {"encoder": self.tuning.encoder, "gold": [path.name for path in self.gold]}
        about = {
            "description": "A fine-tuned transformer.",
            "trained_on": record,
            "base": model.about,
        }
        encoder = files_of(self._folder) | {ABILITIES: abilities}
        SavedModel.of(
            replace(model, encoder=encoder, threshold=ACCURATE_THRESHOLD, about=about)
        ).write(output)

    def forget(self) -> None:
        """Removes this teacher's own work from the cache, and the cache if that empties it."""
        for folder in self.cache.glob(f"{self._folder.name}*"):
            shutil.rmtree(folder)
        if not any(self.cache.iterdir()):
            self.cache.rmdir()
