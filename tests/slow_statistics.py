"""The statistics, computed the slow and obvious way from their definition in docs/method.md."""

import re
import unicodedata
from collections import Counter, defaultdict

import spacy
from spacy.tokens import Doc

BOUNDARY = "#"
TOKENIZER = spacy.blank("en").tokenizer


def cut_at_hyphens(doc):
    parts = [re.findall("-|[^-]+", token.text) for token in doc]
    spaces = [
        bool(token.whitespace_) and at == len(own)
        for token, own in zip(doc, parts, strict=True)
        for at in range(1, len(own) + 1)
    ]
    return Doc(doc.vocab, [part for own in parts for part in own], spaces)


def segments_of(text):
    doc = cut_at_hyphens(TOKENIZER(text))

    def is_word(index):
        return 0 <= index < len(doc) and not (doc[index].is_punct or doc[index].is_space)

    segments = [[]]
    for token in doc:
        joins = token.text == "-" and is_word(token.i - 1) and is_word(token.i + 1)
        if is_word(token.i):
            segments[-1].append(unicodedata.normalize("NFC", token.lower_).replace("’", "'"))
        elif token.is_space and token.text.count("\n") < 2:
            continue
        elif not joins or token.whitespace_ or token.nbor(-1).whitespace_:
            segments.append([])
    return [tuple(segment) for segment in segments if segment]


def slow_statistics(documents, min_count=2):
    """The table of counts, and the features by expression."""
    segments = [segment for text in documents for segment in segments_of(text)]
    counts = {
        size: Counter(s[at : at + size] for s in segments for at in range(len(s) - size + 1))
        for size in range(1, 8)
    }
    frequent = {
        ngram: count
        for of_size in counts.values()
        for ngram, count in of_size.items()
        if count >= min_count and count * len(of_size) >= of_size.total()
    }
    significant = set(frequent) - {
        part
        for longer, count in frequent.items()
        for part in (longer[1:], longer[:-1])
        if len(part) > 1 and frequent.get(part) == count
    }
    kept = Counter(map(len, frequent)), Counter(map(len, significant))
    table = [
        (size, of_size.total(), len(of_size), kept[0][size], kept[1][size])
        for size, of_size in counts.items()
    ]
    return table, _features(segments, significant, counts[1])


def _features(segments, significant, word_counts):
    def longest(ngrams):
        return max((ngram for ngram in ngrams if ngram in significant), key=len, default=BOUNDARY)

    contexts, infixes = defaultdict(list), defaultdict(list)
    for segment in segments:
        for start in range(len(segment)):
            for end in range(start + 2, min(start + 4, len(segment)) + 1):
                if segment[start:end] in significant:
                    prefix = longest(segment[at:start] for at in range(start))
                    suffix = longest(segment[end:at] for at in range(end + 1, len(segment) + 1))
                    contexts[segment[start:end]].append((prefix, suffix))
                    infixes[prefix, suffix].append(segment[start:end])
    return {
        " ".join(ngram): {
            "expression": " ".join(ngram),
            "x1": sum(prefix != BOUNDARY for prefix, _ in pairs),
            "x2": len({prefix for prefix, _ in pairs}),
            "x3": sum(suffix != BOUNDARY for _, suffix in pairs),
            "x4": len({suffix for _, suffix in pairs}),
            "x5": sum(pair != (BOUNDARY, BOUNDARY) for pair in pairs),
            "x6": len(set(pairs)),
            "x7": sum(len(infixes[pair]) for pair in set(pairs)),
            "x8": sum(len(set(infixes[pair])) for pair in set(pairs)),
            "x9": len(ngram),
            "x10": len(pairs),
            "x11": [word_counts[word,] for word in ngram],
        }
        for ngram, pairs in contexts.items()
    }
