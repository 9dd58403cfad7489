"""`explain`: why an expression scored as it did, or why it is no candidate."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..common.errors import MweError
from ..common.hashing import MAX_MEMBERS, hash_words, sequence_keys
from ..common.storage import AnyPath
from ..formats.lines import BadRecords
from ..languages import Habits, habits_of
from ..languages.splitting import split_expression
from ..lexicon.measures import unsupervised_parts
from ..stats.statistics import CANDIDATE_SIZES, Statistics, open_statistics
from ..text.sentence import KINDS
from ..text.words import WORD, role_of
from .contexts import BOUNDARY, CONTEXTS, count_infixes, gather_contexts
from .evidence import AsWritten, InAnyForm, gather_evidence
from .knowledge import Knowledge
from .ranking import Ranking
from .verdicts import unlisted_verdict, verdict_on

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
    """The result has `features` for a candidate, `infixes` for "the … of", or else a `reason`.

    It always has a `summary`, and `term` for an expression that `extract` can list.
    """
    stats = open_statistics(statistics)
    if top < 1:
        raise MweError("--top must be at least 1.")
    if _ELLIPSIS.search(expression):
        return _circumfix(stats, expression, top)
    knowledge = Knowledge.load(stats.lang, model, lexicon, encoding, BadRecords())
    words = _words_of(expression, habits_of(stats.lang))
    spaced = tuple(knowledge.habits.normalise(expression).split())
    if stats.find(words) is None and stats.find(spaced) is not None:
        words = spaced
    ranking, search = Ranking.of(stats, knowledge, min(len(words), 2)), AsWritten([words])
    (evidence,) = gather_evidence(ranking.words, search, top)
    key = sequence_keys(hash_words(knowledge.habits.base_forms(word)[1] for word in words)[None])
    (in_any_form,) = gather_evidence(ranking.words, InAnyForm(ranking.words, key), top)
    result = {"expression": " ".join(words), "count": evidence.count}
    term = np.flatnonzero(ranking.terms.keys == key)
    if len(term):
        result |= verdict_on(ranking, term)
    else:
        result["summary"] = unlisted_verdict(words, max(in_any_form.count, evidence.count))
    result["concordance"] = evidence.lines or in_any_form.lines
    row = stats.find(words)
    if row is None:
        return result | {"reason": _reason(ranking, words, evidence.count)}
    (features,) = stats.features_of(np.array([row]))
    (contexts,) = gather_contexts(stats, search, top)
    score = _score(ranking, ranking.candidates.find_text(" ".join(words)), term)
    return result | score | {"features": features, **contexts}


def _words_of(text: str, habits: Habits) -> tuple[str, ...]:
    words = split_expression(text, habits)
    if not 0 < len(words) <= MAX_MEMBERS:
        raise MweError(f"Give an expression of up to {MAX_MEMBERS} words, in quotes.")
    return words


def _circumfix(stats: Statistics, text: str, top: int) -> dict[str, Any]:
    sides = [side.strip() for side in _ELLIPSIS.split(text)]
    if len(sides) != 2:
        raise MweError('A circumfix has one gap, as in "the … of".')
    habits = habits_of(stats.lang)
    prefix, suffix = (() if s in ("", BOUNDARY) else _words_of(s, habits) for s in sides)
    infixes = count_infixes(stats, prefix, suffix)
    circumfix = " … ".join(" ".join(side) or BOUNDARY for side in (prefix, suffix))
    return {
        "summary": f'The gap of "{circumfix}" is filled {infixes.total():,} times, '
        f"by {len(infixes):,} different sequences of two to four words.",
        "circumfix": circumfix,
        "count": infixes.total(),
        "distinct": len(infixes),
        "infixes": sorted(infixes.items(), key=lambda pair: (-pair[1], pair[0]))[:top],
    }


def _reason(ranking: Ranking, words: Sequence[str], count: int) -> str:
    stats = ranking.stats
    if any(role_of(word) != WORD for word in words):
        return "punctuation ends a segment, and no n-gram crosses that."
    if len(words) not in CANDIDATE_SIZES:
        return f"candidates have 2 to 4 words, and it has {len(words)}."
    threshold = stats.sizes[len(words) - 1].threshold
    if count < threshold:
        return (
            (
                f"the frequency filter removed it. Its count is {count}, "
                f"and an n-gram of {len(words)} words needs {threshold}."
            )
            if count
            else "it never occurs in this corpus, so it can't pass the frequency filter."
        )
    (contexts,) = gather_contexts(stats, AsWritten([words]), 1)
    (before, _), (after, _) = (contexts[name][0] for name in CONTEXTS[:2])
    longer = [(before.split()[-1], *words), (*words, after.split()[0])]
    search = AsWritten(list(dict.fromkeys(longer)))
    counts = [found.count for found in gather_evidence(ranking.words, search, 0)]
    inside = f'"{" ".join(longer[counts.index(count)])}"' if count in counts else ""
    return (
        f"the redundancy filter removed it. All its {count} occurrences lie inside "
        f"{inside or 'one longer n-gram'}."
    )


def _score(ranking: Ranking, index: int | None, term: np.ndarray) -> dict[str, Any]:
    if index is None or not len(term):
        return {"method": "It is too rare to be scored in a corpus of this size."}
    candidates, scorer = ranking.candidates, ranking.scorer
    group = candidates.group_of[[index]]
    at = candidates.commonest[group]
    (score,) = ranking.probabilities[term]
    result = {
        "method": ranking.method("general"),
        "scored_as": " ".join(candidates.stats.words(candidates.rows[at])[0]),
        "score": float(score),
        "kind": KINDS[ranking.kinds[term[0]]],
        "known": bool(ranking.is_known[term[0]]),
        "specificity": float(ranking.specificity(term)[0]),
    }
    parts = {name: float(part[0]) for name, part in unsupervised_parts(candidates, at).items()}
    if not scorer.svm or np.isclose(np.prod(list(parts.values())), score):
        return result | {"factors": parts}
    baseline, features = scorer.parts_of_odds(group.item())
    values = {name: float(column[0]) for name, column in features.numbers.items()}
    added = [
        {"feature": name, "value": values.get(name), "adds": float(column[0])}
        for name, column in scorer.svm.contributions(features).items()
    ]
    added.sort(key=lambda part: -abs(part["adds"]))  # type: ignore[arg-type]
    return result | {"baseline": baseline, "contributions": added}
