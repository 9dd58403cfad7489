"""Keeping a corpus's tokenised text, so that a later build tokenises only what is new.

A *bundle* is one large file or several small ones. It is kept while none of them changes.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import spacy

from ..common.errors import MweError
from ..common.storage import fingerprint, read_json, write_json
from ..formats.corpus import CorpusFile, ReadOptions
from ..formats.documents import Document
from .folder import BUNDLE_RECORD, PIECES, SCRATCH, TEXT, discard
from .pieces import PIECE_CHARS, cut_documents, cut_files, piece_path
from .shards import Shard
from .statistics import FORMAT_VERSION
from .steps import run_once
from .tokenising import forget_tokeniser, tokenise_piece
from .workers import Workers

BUNDLE_BYTES = 2_000_000
SAMPLED_SHARDS = 4
SAMPLED_TOKENS = 2_000  # of each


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
class _Cut:
    """What will be a bundle, in pieces."""

    files: list[str]
    folder: Path
    summary: dict


@dataclass(frozen=True)
class TextStore:
    folder: Path
    lang: str
    options: ReadOptions
    workers: Workers
    cache_bytes: int

    def of_files(self, files: Sequence[CorpusFile]) -> tuple[list[Bundle], int]:
        """The bundles of these files, in their order, and how many files had to be read."""
        by_fingerprint = {self._fingerprint(_state_of(file)): file for file in files}
        new = dict(by_fingerprint)
        bundles = []
        for bundle in self._saved_bundles():
            if all(file in new for file in bundle.files) and self._is_whole(bundle):
                bundles.append(bundle)
                for file in bundle.files:
                    del new[file]
        groups = _grouped(new)
        folders = [self._pieces / fingerprint(list(group)) for group in groups]
        calls = [
            (cut_files, folder, (list(map(self._for_workers, group.values())), self.options))
            for folder, group in zip(folders, groups, strict=True)
        ]
        if len(groups) == 1 and sum(f.path.stat().st_size for f in new.values()) > PIECE_CHARS:
            self.workers.warm_up(forget_tokeniser)  # a task that needs the tokeniser's imports
        summaries = self.workers.map("reading", run_once, calls)
        bundles += self._tokenise(list(map(_Cut, map(list, groups), folders, summaries)))
        rank = {file: index for index, file in enumerate(by_fingerprint)}
        return sorted(bundles, key=lambda bundle: rank[bundle.files[0]]), len(new)

    def of_documents(self, documents: Iterable[Document]) -> list[Bundle]:
        """One bundle, which is known by its contents."""
        folder = self._pieces / "texts"
        discard([folder])
        folder.mkdir(parents=True)
        summary = cut_documents(folder, documents)
        return self._tokenise([_Cut([self._fingerprint(summary["digest"])], folder, summary)])

    def sample_of(self, bundles: Sequence[Bundle]) -> list[str]:
        """Tokens from all over the first shard of a few bundles."""
        names = [name for bundle in bundles for name in bundle.shards()[:1]]
        sample = []
        for name in names[:: len(names) // SAMPLED_SHARDS + 1]:
            shard = Shard.load(self.folder / name)
            tokens = shard.tokens[:: len(shard.tokens) // SAMPLED_TOKENS + 1]
            sample += shard.spellings.take(tokens).tolist()
        return sample

    @property
    def _pieces(self) -> Path:
        return self.folder / SCRATCH / PIECES

    def _fingerprint(self, state: object) -> str:
        settings = [self.lang, asdict(self.options), spacy.about.__version__, FORMAT_VERSION]
        return fingerprint([state, settings])

    def _saved_bundles(self) -> Iterator[Bundle]:
        for record in sorted((self.folder / TEXT).glob(f"*/{BUNDLE_RECORD}")):
            with suppress(MweError, TypeError):  # a damaged one is made again
                yield Bundle(**read_json(record))

    def _is_whole(self, bundle: Bundle) -> bool:
        with suppress(MweError):
            for shard in bundle.shards():
                Shard.load(self.folder / shard)
            return True
        return False

    def _for_workers(self, file: CorpusFile) -> CorpusFile:
        """A cluster's workers have their own working directories."""
        return file if self.workers.is_local else replace(file, path=file.path.absolute())

    def _tokenise(self, cuts: Sequence[_Cut]) -> list[Bundle]:
        names = [fingerprint(cut.files) for cut in cuts]
        settings = (self.lang, self.cache_bytes)
        calls = [
            (piece_path(cut.folder, index), self.folder / _shard_name(name, index), *settings)
            for name, cut in zip(names, cuts, strict=True)
            for index in range(cut.summary["pieces"])
        ]
        words = iter(self.workers.map("tokenising", tokenise_piece, calls))
        forget_tokeniser()
        bundles = []
        for name, cut in zip(names, cuts, strict=True):
            shard_words = [next(words) for _ in range(cut.summary["pieces"])]
            counts = (cut.summary["documents"], cut.summary["skipped"])
            bundles.append(Bundle(name, cut.files, *counts, shard_words))
            write_json(self.folder / TEXT / name / BUNDLE_RECORD, asdict(bundles[-1]))
        discard([self._pieces])
        return bundles


def _state_of(file: CorpusFile) -> list:
    if not file.path.is_file():
        raise MweError(f"{file.path}: statistics need files. Save the stream to one first.")
    stat = file.path.stat()
    return [str(file.path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]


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
