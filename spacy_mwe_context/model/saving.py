"""A model's saved form: `meta.json`, and one archive of plain arrays that it has a checksum of."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..common.errors import MweError
from ..common.hashing import Table
from ..common.storage import META, AnyPath, check_version, fingerprint, format_of, new_file
from ..matching.lexicon import Lexicon
from ..matching.wordtypes import Vocabulary
from ..tagger.tagger import Tagger
from .model import Model

FORMAT = "spacy-mwe-context model"
FORMAT_VERSION = 1
ARRAYS = "arrays.npz"
PACKAGED = Path(__file__).parent.parent / "packaged"

# The two large tables of weights are saved as bytes, in steps of this size.
_WEIGHT_STEPS = {"embeddings": 1 / 64, "facts": 1 / 32}
_SETTINGS = ("lang", "threshold", "has_tagger", "reference_words", "arrays_sha256")

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class SavedModel:
    """The bytes of the two files. A pipeline keeps these, so it can be saved and copied."""

    meta: bytes
    arrays: bytes
    source: str = "The model"

    @classmethod
    def read(cls, folder: Path) -> "SavedModel":
        if not folder.is_dir():
            raise MweError(f"{folder}: no such model folder. Make one with `mwe-context train`.")
        if not (folder / META).is_file():
            raise MweError(f"{folder} isn't a model: it has no {META}.")
        arrays = (folder / ARRAYS).read_bytes() if (folder / ARRAYS).is_file() else b""
        return cls((folder / META).read_bytes(), arrays, str(folder))

    def write(self, folder: Path) -> None:
        check_model_output(folder)
        # Both are written before either takes its place, so a full disk harms no earlier model.
        with new_file(folder / META) as meta, new_file(folder / ARRAYS) as arrays:
            meta.write_bytes(self.meta)
            arrays.write_bytes(self.arrays)

    @classmethod
    def of(cls, model: Model) -> "SavedModel":
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as members:
            for name, array in _flattened(model).items():
                content = io.BytesIO()
                np.save(content, array, allow_pickle=False)
                # A ZipInfo has a fixed date, so that equal models are equal files.
                members.writestr(
                    zipfile.ZipInfo(f"{name}.npy"), content.getvalue(), zipfile.ZIP_DEFLATED
                )
        digest = hashlib.sha256(archive.getvalue()).hexdigest()
        values = (
            model.lang,
            model.threshold,
            bool(model.tagger),
            model.lexicon.reference_words,
            digest,
        )
        settings = dict(zip(_SETTINGS, values, strict=True))
        header = {"format": FORMAT, "format_version": FORMAT_VERSION}
        meta = header | settings | {"settings_checksum": fingerprint(settings), **model.about}
        return cls((json.dumps(meta, indent=1) + "\n").encode(), archive.getvalue())

    @property
    def lang(self) -> str:
        return self._checked_meta()["lang"]

    def load(self) -> Model:
        meta = self._checked_meta()
        with np.load(io.BytesIO(self.arrays), allow_pickle=False) as archive:
            arrays = dict(archive)
        tables = Table(_under("entries", arrays)), Table(_under("ngrams", arrays))
        lexicon = Lexicon(*tables, arrays["inflecting_edges"], meta["reference_words"])
        tagger = _tagger(arrays) if meta["has_tagger"] else None
        ours = ("format", "format_version", "settings_checksum", *_SETTINGS)
        about = {name: value for name, value in meta.items() if name not in ours}
        terms = Table(_under("terms", arrays))
        return Model(
            meta["lang"], lexicon, tagger, meta["threshold"], terms, arrays["banned"], about
        )

    def _checked_meta(self) -> dict[str, Any]:
        damaged = f"{self.source} is damaged: {{}}. Install, copy or train it again."
        try:
            meta = json.loads(self.meta)
        except (ValueError, RecursionError) as error:
            raise MweError(damaged.replace("{}", f"its {META} isn't whole JSON")) from error
        if not isinstance(meta, dict) or meta.get("format") != FORMAT:
            raise MweError(f"{self.source} isn't a model. Make one with `mwe-context train`.")
        check_version(meta, FORMAT_VERSION, self.source)
        if meta.get("settings_checksum") != fingerprint({n: meta.get(n) for n in _SETTINGS}):
            raise MweError(damaged.replace("{}", f"the settings in its {META} were altered"))
        if meta["arrays_sha256"] != hashlib.sha256(self.arrays).hexdigest():
            raise MweError(damaged.replace("{}", f"{ARRAYS} is missing, cut short or altered"))
        return meta


def find_model(model: AnyPath | None, lang: str) -> Path:
    """The folder that a user names, by its path or by the language of a packaged model."""
    if model is not None and (format_of(Path(model)) or not has_packaged_model(str(model))):
        return Path(model)
    lang = lang if model is None else str(model)
    if not has_packaged_model(lang):
        raise MweError(
            f"No model is packaged for the language '{lang}'. Build one with `mwe-context build "
            f"CORPUS --lang {lang} --output STATS` and `mwe-context train STATS --lexicon LIST "
            "--output MODEL`, then give that folder as the model."
        )
    return PACKAGED / lang


def has_packaged_model(lang: str) -> bool:
    return lang.isalpha() and (PACKAGED / lang / META).is_file()


def load_model(model: AnyPath | None, lang: str) -> Model:
    loaded = SavedModel.read(find_model(model, lang)).load()
    check_language(loaded, lang)
    return loaded


def check_language(model: Model, lang: str) -> None:
    if model.lang != lang:
        raise MweError(f"The model is for the language '{model.lang}', but the text is '{lang}'.")


def check_model_output(folder: Path) -> None:
    if folder.is_file():
        raise MweError(f"{folder} is a file. A model needs a folder.")
    files = {path.name for path in folder.glob("[!.]*")}
    if files and not files >= {META, ARRAYS}:
        raise MweError(f"{folder} has other files in it. Give a new or empty folder for the model.")


def _flattened(model: Model) -> Arrays:
    lexicon, tagger = model.lexicon, model.tagger
    groups: dict[str, Mapping[str, np.ndarray]] = {
        "entries": lexicon.entries.arrays,
        "ngrams": lexicon.ngrams.arrays,
        "terms": model.terms.arrays,
    }
    arrays = {"inflecting_edges": lexicon.inflecting_edges, "banned": model.banned}
    if tagger:
        weights = tagger.weights | {
            name: np.clip(tagger.weights[name] / step, -127, 127).round().astype(np.int8)
            for name, step in _WEIGHT_STEPS.items()
        }
        groups |= {"trie": tagger.trie.arrays, "usage": tagger.usage.arrays, "weights": weights}
        groups |= {"words": tagger.vocabulary.words.arrays}
        groups |= {"classes": tagger.vocabulary.classes.arrays}
        arrays["stop_words"] = tagger.vocabulary.stop_words
    for group, members in groups.items():
        arrays |= {f"{group}.{name}": array for name, array in members.items()}
    return arrays


def _under(group: str, arrays: Arrays) -> Arrays:
    prefix = f"{group}."
    return {n.removeprefix(prefix): array for n, array in arrays.items() if n.startswith(prefix)}


def _tagger(arrays: Arrays) -> Tagger:
    weights = _under("weights", arrays)
    weights |= {name: weights[name] * np.float32(step) for name, step in _WEIGHT_STEPS.items()}
    words, classes, trie, usage = (
        Table(_under(group, arrays)) for group in ("words", "classes", "trie", "usage")
    )
    return Tagger(Vocabulary(words, classes, arrays["stop_words"]), trie, usage, weights)
