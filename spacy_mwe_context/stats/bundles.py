"""Keeping a corpus's tokenised text, so that a later build tokenises only what is new.

A *bundle* is one large file or several small ones. It is kept while none of them changes.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import spacy

from ..common.errors import MweError
from ..common.storage import fingerprint, read_json, write_json
from ..formats.corpus import CorpusFile, ReadOptions
from .statistics import FORMAT_VERSION, TEXT
from .steps import discard, run_once
from .tokenising import cut_into_pieces, forget_tokeniser, tokenise_piece
from .workers import Workers

BUNDLE_BYTES = 2_000_000
_RECORD = "bundle.json"


@dataclass(frozen=True)
class Bundle:
    name: str
    files: list[str]  # fingerprints
    documents: int
    skipped: int
    shard_words: list[int]

    def shards(self) -> list[str]:
        return [_shard_name(self.name, index) for index in range(len(self.shard_words))]


def _shard_name(bundle: str, index: int) -> str:
    return f"{TEXT}/{bundle}/{index}.npz"


@dataclass(frozen=True)
class TextStore:
    folder: Path
    scratch: Path
    lang: str
    options: ReadOptions

    def update(
        self, files: Sequence[CorpusFile], workers: Workers, cache_bytes: int
    ) -> tuple[list[Bundle], int]:
        """The bundles of these files, in their order, and how many files had to be read."""
        by_fingerprint = {self._fingerprint(file): file for file in files}
        new = dict(by_fingerprint)
        bundles = []
        for record in sorted((self.folder / TEXT).glob(f"*/{_RECORD}")):
            bundle = Bundle(**read_json(record))
            is_whole = all((self.folder / shard).exists() for shard in bundle.shards())
            if is_whole and all(file in new for file in bundle.files):
                bundles.append(bundle)
                for file in bundle.files:
                    del new[file]
        bundles += self._tokenise(_grouped(new), workers, cache_bytes)
        rank = {file: index for index, file in enumerate(by_fingerprint)}
        return sorted(bundles, key=lambda bundle: rank[bundle.files[0]]), len(new)

    def _fingerprint(self, file: CorpusFile) -> str:
        if not file.path.is_file():
            raise MweError(f"{file.path}: statistics need files. Save the stream to one first.")
        stat = file.path.stat()
        state = [str(file.path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
        settings = [self.lang, asdict(self.options), spacy.about.__version__, FORMAT_VERSION]
        return fingerprint([state, settings])

    def _tokenise(
        self, groups: list[dict[str, CorpusFile]], workers: Workers, cache_bytes: int
    ) -> list[Bundle]:
        names = [fingerprint(list(group)) for group in groups]
        pieces = [self.scratch / "pieces" / name for name in names]
        calls: list[tuple] = [
            (cut_into_pieces, folder, ([_for(workers, f) for f in group.values()], self.options))
            for folder, group in zip(pieces, groups, strict=True)
        ]
        cuts = workers.map("reading", run_once, calls)
        calls = [
            (folder / f"{i}.msgpack", self.folder / _shard_name(name, i), self.lang, cache_bytes)
            for name, folder, cut in zip(names, pieces, cuts, strict=True)
            for i in range(cut["pieces"])
        ]
        words = iter(workers.map("tokenising", tokenise_piece, calls))
        forget_tokeniser()
        bundles = []
        for name, group, cut in zip(names, groups, cuts, strict=True):
            shard_words = [next(words) for _ in range(cut["pieces"])]
            bundles.append(Bundle(name, list(group), cut["documents"], cut["skipped"], shard_words))
            write_json(self.folder / TEXT / name / _RECORD, asdict(bundles[-1]))
        discard([self.scratch / "pieces"])
        return bundles


def _for(workers: Workers, file: CorpusFile) -> CorpusFile:
    """A cluster's workers have their own working directories."""
    return file if workers.is_local else CorpusFile(file.path.absolute(), file.may_be_empty)


def _grouped(files: dict[str, CorpusFile]) -> list[dict[str, CorpusFile]]:
    groups: list[dict[str, CorpusFile]] = []
    room = -1
    for key, file in files.items():
        size = file.path.stat().st_size
        if size > room:
            groups.append({})
            room = BUNDLE_BYTES
        groups[-1][key] = file
        room -= size
    return groups
