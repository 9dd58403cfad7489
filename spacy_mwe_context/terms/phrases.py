"""Finding the noun phrases of a stretch of text, with no tagger or parser."""

from functools import cached_property

import numpy as np

from ..stats.scanning import Stretch
from .words import ADJECTIVE, ARTICLE, LINK, NOUN, OTHER, PARTICIPLE, VERB, VERBAL_NOUN, Words

LONGEST_TERM = 7
MOST_LINKS = 2


class Passage:
    """A stretch as terms see it. The arrays have an item a place."""

    def __init__(self, stretch: Stretch, words: Words) -> None:
        self.stretch, self.habits = stretch, words.habits
        self.words = words.at_places(stretch)
        self.follows_hyphen = stretch.layout.spread(stretch.layout.follows_hyphen)
        self.precedes_hyphen = np.roll(self.follows_hyphen, -1)
        self.opens_segment = np.roll(stretch.spelling_at < 0, 1)
        self._lexis = words

    @cached_property
    def is_shouted(self) -> np.ndarray:
        """In a segment with no small letter, so that its capitals say nothing."""
        spellings = self.stretch.spellings
        is_quiet = np.array([text != text.upper() for text in spellings] + [False])
        segments = np.cumsum(self.opens_segment)
        return np.bincount(segments, is_quiet[self.stretch.spelling_at])[segments] == 0

    @cached_property
    def has_capital(self) -> np.ndarray:
        """Acronyms aside."""
        spellings = self.stretch.spellings
        is_title = np.array([text[0].isupper() and not text.isupper() for text in spellings])
        return np.append(is_title, False)[self.stretch.spelling_at]

    @cached_property
    def parts(self) -> np.ndarray:
        """Each word's part, settled by its neighbours. No participle or verbal noun is left."""
        lexis, before = self._lexis, np.roll(self.words, 1)
        usual = lexis.parts[self.words]
        parts = usual.copy()
        is_nominal = lexis.precedes_nouns[before]
        is_verbal = lexis.precedes_verbs[before]
        follows_noun = np.roll(usual == NOUN, 1)
        parts[usual == VERBAL_NOUN] = NOUN
        parts[usual == PARTICIPLE] = ADJECTIVE
        parts[(usual == VERB) & (is_nominal | lexis.is_noun_here[self.words])] = NOUN
        parts[np.isin(usual, (VERB, PARTICIPLE, VERBAL_NOUN)) & is_verbal] = VERB
        takes_object = np.roll(np.isin(usual, (NOUN, ADJECTIVE, ARTICLE)), -1)
        parts[(usual == VERBAL_NOUN) & takes_object & lexis.is_of("ADP", "SCONJ")[before]] = VERB
        if not self.habits.head_comes_first:
            parts[(usual == PARTICIPLE) & follows_noun] = VERB
        if self.habits.nouns_have_capitals:
            self._follow_capitals(parts)
        self._join_compounds(parts, usual)
        return parts

    def _follow_capitals(self, parts: np.ndarray) -> None:
        tells = ~(self.opens_segment | self.is_shouted)
        is_upper = np.append(self.stretch.shard.capitalised, False)[self.stretch.spelling_at]
        parts[(parts == NOUN) & ~is_upper] = ADJECTIVE
        is_open = np.isin(parts, (ADJECTIVE, VERB))
        modifies = (parts == ADJECTIVE) & np.roll(is_upper, -1)
        parts[is_open & is_upper & (tells | self.opens_segment) & ~modifies] = NOUN

    def _join_compounds(self, parts: np.ndarray, usual: np.ndarray) -> None:
        """Words with hyphens between them act as one noun or adjective, whatever each is alone."""
        places = np.flatnonzero(self.follows_hyphen | self.precedes_hyphen)
        compounds = np.cumsum(~self.follows_hyphen[places])
        is_content = (usual[places] >= NOUN) & (usual[places] <= VERBAL_NOUN)
        is_clause = self._lexis.is_of("PRON", "AUX")[self.words[places]]
        is_word = (np.bincount(compounds, is_content) > 0) & ~(
            np.bincount(compounds, is_clause) > 0
        )
        is_noun = np.isin(usual[places], (NOUN, VERBAL_NOUN)) | (parts[places] == NOUN)
        parts[places] = np.where(is_word[compounds], np.where(is_noun, NOUN, ADJECTIVE), OTHER)

    @cached_property
    def phrases(self) -> np.ndarray:
        """Bit n-1: a noun phrase of n words starts here. Phrases inside longer ones count too."""
        parts, phrases = self.parts, np.zeros(len(self.words), np.uint8)
        starts = np.flatnonzero(self.is_content & ~self.follows_hyphen)
        has_noun = is_complete = np.zeros(len(starts), bool)  # since the last link
        links = np.zeros(len(starts), np.int8)
        for size in range(1, LONGEST_TERM + 1):
            ends = starts + size - 1
            part, is_content = parts[ends], self.is_content[ends]
            is_link = (part == LINK) & is_complete & (links < MOST_LINKS)
            goes_on = is_content | is_link | ((part == ARTICLE) & (parts[ends - 1] == LINK))
            has_noun = (has_noun & is_content) | (part == NOUN)
            is_complete = has_noun if self.habits.head_comes_first else part == NOUN
            is_complete = is_complete & ~self.precedes_hyphen[ends]
            phrases[starts[is_complete]] |= 1 << size - 1
            state = (starts, has_noun, is_complete, links + is_link)
            starts, has_noun, is_complete, links = (column[goes_on] for column in state)
        return phrases

    @cached_property
    def compounds(self) -> np.ndarray:
        """The number of words of the hyphenated compound that starts here, or 0."""
        starts = np.flatnonzero(self.precedes_hyphen & ~self.follows_hyphen)
        ends = np.flatnonzero(self.follows_hyphen & ~self.precedes_hyphen)
        sizes = np.zeros(len(self.words), np.int32)
        sizes[starts] = (ends + 1 - starts) * self.is_content[starts]
        return sizes

    @cached_property
    def is_content(self) -> np.ndarray:
        return (self.parts == NOUN) | (self.parts == ADJECTIVE)

    def is_phrase(self, places: np.ndarray | slice, size: int) -> np.ndarray:
        return self.phrases[places] >> size - 1 & 1 > 0

    def is_whole(self, places: np.ndarray, size: int) -> np.ndarray:
        """Whether no word on either side could belong to the same noun phrase."""
        after = places + size
        goes_on = (
            self.is_content[after] if self.habits.head_comes_first else self.parts[after] == NOUN
        )
        is_cut = self.follows_hyphen[places] | self.follows_hyphen[after]
        return ~(self.is_content[places - 1] | goes_on | is_cut)

    def looks_like_name(self, places: np.ndarray, size: int) -> np.ndarray:
        lasts, has_capital = places + size - 1, self.has_capital
        is_name = has_capital[places] & has_capital[lasts]
        tells = has_capital[places] & ~self.opens_segment[places]
        if self.habits.nouns_have_capitals:
            is_proper = self._is_proper[self.words[places]] | self._is_proper[self.words[lasts]]
            is_name &= (self.parts[places + 1] != LINK) | (size == 1)
            return is_name & (is_proper | (tells & (self.parts[places] == ADJECTIVE)))
        if size == 1:
            return tells | (is_name & self._is_proper[self.words[places]])
        return is_name | (tells & self.habits.head_comes_first)

    @cached_property
    def _is_proper(self) -> np.ndarray:
        return self._lexis.is_of("PROPN")
