"""`explain`: why an expression scored as it did, or why it is no candidate."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..common.errors import MweError
from ..common.hashing import MAX_MEMBERS
from ..common.storage import AnyPath
from ..formats.lines import BadRecords
from ..languages import habits_of
from ..languages.splitting import split_expression
from ..lexicon.measures import unsupervised_parts
from ..stats.statistics import CANDIDATE_SIZES, Statistics, open_statistics
from ..text.sentence import KINDS
from ..text.words import WORD, normalise, role_of
from .evidence import BOUNDARY, CONTEXTS, Evidence, count_infixes, gather_evidence
from .ranking import Ranking, settled_kinds

DEFAULT_SHOWN = 10
_ELLIPSIS = re.compile(r"…|\.\.\.")


def explain(
    statistics: Statistics | AnyPath,
    expression: str,
    *,
    model: AnyPath | None = None,
    lexicon: AnyPath | Iterable[AnyPath] = (),
    top: int = DEFAULT_SHOWN,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """The result has `features` for a candidate, `infixes` for "the … of", or else a `reason`."""
    stats = open_statistics(statistics)
    if top < 1:
        raise MweError("--top must be at least 1.")
    if _ELLIPSIS.search(expression):
        return _circumfix(stats, expression, top)
    words = _words_of(expression, stats.lang)
    if stats.find(words) is None and stats.find(normalise(expression).split()) is not None:
        words = tuple(normalise(expression).split())
    (evidence,) = gather_evidence(stats, [words], top, top)
    result = {"expression": " ".join(words), "count": evidence.count}
    row = stats.find(words)
    if row is None:
        return result | {"reason": _reason(stats, words, evidence), "concordance": evidence.lines}
    ranking = Ranking.learn(stats, model, lexicon, encoding, BadRecords())
    (features,) = stats.features_of(np.array([row]))
    shown = {"features": features, **evidence.contexts, "concordance": evidence.lines}
    return result | _score(ranking, ranking.candidates.find_text(" ".join(words))) | shown


def _words_of(text: str, lang: str) -> tuple[str, ...]:
    words = split_expression(text, habits_of(lang))
    if not 0 < len(words) <= MAX_MEMBERS:
        raise MweError(f"Give an expression of up to {MAX_MEMBERS} words, in quotes.")
    return words


def _circumfix(stats: Statistics, text: str, top: int) -> dict[str, Any]:
    sides = [side.strip() for side in _ELLIPSIS.split(text)]
    if len(sides) != 2:
        raise MweError('A circumfix has one gap, as in "the … of".')
    prefix, suffix = (() if s in ("", BOUNDARY) else _words_of(s, stats.lang) for s in sides)
    infixes = count_infixes(stats, prefix, suffix)
    return {
        "circumfix": " … ".join(" ".join(side) or BOUNDARY for side in (prefix, suffix)),
        "count": infixes.total(),
        "distinct": len(infixes),
        "infixes": sorted(infixes.items(), key=lambda pair: (-pair[1], pair[0]))[:top],
    }


def _reason(stats: Statistics, words: Sequence[str], evidence: Evidence) -> str:
    if any(role_of(word) != WORD for word in words):
        return "punctuation ends a segment, and no n-gram crosses that."
    if len(words) not in CANDIDATE_SIZES:
        return f"candidates have 2 to 4 words, and it has {len(words)}."
    threshold = stats.sizes[len(words) - 1].threshold
    if evidence.count < threshold:
        return (
            (
                f"the frequency filter removed it. Its count is {evidence.count}, "
                f"and an n-gram of {len(words)} words needs {threshold}."
            )
            if evidence.count
            else "it never occurs in this corpus, so it can't pass the frequency filter."
        )
    (before, _), (after, _) = (evidence.contexts[name][0] for name in CONTEXTS[:2])
    longer = [(before.split()[-1], *words), (*words, after.split()[0])]
    counts = [found.count for found in gather_evidence(stats, list(dict.fromkeys(longer)), 0)]
    inside = (
        f'"{" ".join(longer[counts.index(evidence.count)])}"' if evidence.count in counts else ""
    )
    return (
        f"the redundancy filter removed it. All its {evidence.count} occurrences lie inside "
        f"{inside or 'one longer n-gram'}."
    )


def _score(ranking: Ranking, index: int | None) -> dict[str, Any]:
    if index is None:
        return {"method": "It is too rare to be scored in a corpus of this size."}
    candidates, scorer = ranking.candidates, ranking.scorer
    group = candidates.group_of[[index]]
    at = candidates.commonest[group]
    (score,), (kind,) = scorer.score(at)
    listed_kind = ranking.known["kind"][ranking.known.find(candidates.keys[group])][0]
    result = {
        "method": ranking.method,
        "scored_as": " ".join(candidates.stats.words(candidates.rows[at])[0]),
        "score": float(score),
        "kind": KINDS[settled_kinds(listed_kind, kind)],
        "known": bool(ranking.known.has(candidates.keys[group])[0]),
        "specificity": float(ranking.specificity(group)[0]),
    }
    parts = {name: float(part[0]) for name, part in unsupervised_parts(candidates, at).items()}
    if not scorer.svm or np.isclose(np.prod(list(parts.values())), score):
        return result | {"factors": parts}
    features = scorer.describe(at)
    values = {name: float(column[0]) for name, column in features.numbers.items()}
    added = [
        {"feature": name, "value": values.get(name), "adds": float(column[0])}
        for name, column in scorer.svm.contributions(features).items()
    ]
    baseline = float(scorer.svm.intercepts[0] + scorer.size_offsets[candidates.sizes[at[0]]])
    added.sort(key=lambda part: -abs(part["adds"]))  # type: ignore[arg-type]
    return result | {"baseline": baseline, "contributions": added}
