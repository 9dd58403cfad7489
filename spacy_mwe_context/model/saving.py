"""A model's saved form: `meta.json`, and the files that it has checksums of."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import srsly

from ..common.errors import MweError
from ..common.hashing import MAX_MEMBERS
from ..common.storage import META, AnyPath, check_version, fingerprint, format_of, new_file
from . import archive, version1
from .contents import arrays_of, model_of, settings_of
from .model import Model

FORMAT = "spacy-mwe-context model"
FORMAT_VERSION = 2
ARRAYS = "arrays.npz"
ENCODER = "encoder"  # the folder of an accurate model's transformer
PACKAGED = Path(__file__).parent.parent / "packaged"

# By format version, the keys of `meta.json` that decide a model's output, and so have a checksum.
_SETTINGS = {
    1: ("lang", "threshold", "has_tagger", "reference_words", "arrays_sha256"),
    2: (
        *("lang", "threshold", "reference_words", "language_rules", "dictionaries", "probes"),
        *("kinds", "types", "word_classes", "features", "arrays_sha256", "encoder_sha256"),
    ),
}


@dataclass(frozen=True)
class SavedModel:
    """The bytes of its files. A pipeline keeps these, so it can be saved and copied."""

    meta: bytes
    arrays: bytes
    source: str = "The model"
    encoder: Mapping[str, bytes] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "SavedModel":
        if not folder.is_dir():
            raise MweError(f"{folder}: no such model folder. Make one with `mwe-context train`.")
        if not (folder / META).is_file():
            raise MweError(f"{folder} isn't a model: it has no {META}.")
        arrays = (folder / ARRAYS).read_bytes() if (folder / ARRAYS).is_file() else b""
        return cls((folder / META).read_bytes(), arrays, str(folder), files_of(folder / ENCODER))

    def write(self, folder: Path) -> None:
        check_model_output(folder)
        files = {META: self.meta, ARRAYS: self.arrays}
        files |= {f"{ENCODER}/{name}": self.encoder[name] for name in self._encoder_files()}
        stale = set(_encoder_names(folder)) - set(self._encoder_files())
        # All are written before any takes its place, so a full disk harms no earlier model.
        with ExitStack() as drafts:
            for name, content in files.items():
                drafts.enter_context(new_file(folder / name)).write_bytes(content)
        for name in stale:
            (folder / ENCODER / name).unlink(missing_ok=True)

    @classmethod
    def from_bytes(cls, data: bytes) -> "SavedModel":
        try:
            files = srsly.msgpack_loads(data)
            return cls(files["meta"], files["arrays"], encoder=files.get(ENCODER, {}))
        except (ValueError, KeyError, TypeError) as error:
            raise MweError("The model is damaged: these bytes aren't a whole one.") from error

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(
            {"meta": self.meta, "arrays": self.arrays, ENCODER: self.encoder}
        )

    @classmethod
    def of(cls, model: Model) -> "SavedModel":
        arrays = archive.packed(arrays_of(model))
        settings = settings_of(model) | {
            "arrays_sha256": _digest(arrays),
            "encoder_sha256": {name: _digest(data) for name, data in model.encoder.items()},
        }
        header = {"format": FORMAT, "format_version": FORMAT_VERSION}
        meta = header | model.about | settings | {"settings_checksum": fingerprint(settings)}
        text = json.dumps(meta, indent=1, ensure_ascii=False) + "\n"
        return cls(text.encode(errors="backslashreplace"), arrays, encoder=model.encoder)

    @property
    def lang(self) -> str:
        return self._checked_meta()["lang"]

    def load(self) -> Model:
        meta = self._checked_meta()
        version = meta["format_version"]
        ours = ("format", "format_version", "settings_checksum", *_SETTINGS[version])
        about = {name: value for name, value in meta.items() if name not in ours}
        encoder = {name: self.encoder[name] for name in self._encoder_files()}
        arrays = archive.unpacked(self.arrays, MAX_MEMBERS)
        if version == 1:
            meta, arrays = version1.settings(meta), version1.migrated(arrays)
        return model_of(meta, arrays, about=about, encoder=encoder)

    def _encoder_files(self) -> list[str]:
        names = json.loads(self.meta).get("encoder_sha256", {})
        return [name for name in names if name == Path(name).name]

    def _checked_meta(self) -> dict[str, Any]:
        def damaged(cause: str) -> MweError:
            return MweError(f"{self.source} is damaged: {cause}. Install, copy or train it again.")

        try:
            meta = json.loads(self.meta)
        except (ValueError, RecursionError) as error:
            raise damaged(f"its {META} isn't whole JSON") from error
        if not isinstance(meta, dict) or meta.get("format") != FORMAT:
            raise MweError(f"{self.source} isn't a model. Make one with `mwe-context train`.")
        check_version(meta, FORMAT_VERSION, self.source)
        settings = {name: meta.get(name) for name in _SETTINGS[meta["format_version"]]}
        if meta.get("settings_checksum") != fingerprint(settings):
            raise damaged(f"the settings in its {META} were altered")
        if meta["arrays_sha256"] != _digest(self.arrays):
            raise damaged(f"{ARRAYS} is missing, cut short or altered")
        for name, digest in meta.get("encoder_sha256", {}).items():
            if digest != _digest(self.encoder.get(name, b"")):
                raise damaged(f"{ENCODER}/{name} is missing, cut short or altered")
        return meta


def _encoder_names(folder: Path) -> list[str]:
    """Of the transformer's files that an earlier model in this folder wrote."""
    with suppress(OSError, ValueError):
        return SavedModel((folder / META).read_bytes(), b"")._encoder_files()
    return []


def files_of(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.glob("*")) if path.is_file()}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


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


def is_model_folder(folder: Path) -> bool:
    """Also true of one that is damaged, as long as it names the format."""
    return (folder / META).is_file() and FORMAT.encode() in (folder / META).read_bytes()


def has_packaged_model(lang: str) -> bool:
    return lang.isalpha() and (PACKAGED / lang / META).is_file()


def load_model(model: AnyPath | None, lang: str) -> Model:
    loaded = SavedModel.read(find_model(model, lang)).load()
    check_model_language(loaded, lang)
    return loaded


def check_model_language(model: Model, lang: str) -> None:
    if model.lang != lang:
        raise MweError(f"The model is for the language '{model.lang}', but the text is '{lang}'.")


def check_model_output(folder: Path) -> None:
    if folder.is_file():
        raise MweError(f"{folder} is a file. A model needs a folder.")
    files = {path.name for path in folder.glob("[!.]*")}
    if files and not is_model_folder(folder):
        raise MweError(f"{folder} has other files in it. Give a new or empty folder for the model.")
