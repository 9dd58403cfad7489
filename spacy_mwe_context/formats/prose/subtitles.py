"""What is said in SRT and WebVTT subtitles."""

import html
import io
import re
from pathlib import Path

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from ..lines import UnreadableFile
from ..suffixes import suffix_of
from .blocks import Block, one_line, whole_lines

LONGEST_PAUSE_SECONDS = 3  # within a sentence

_TAG = re.compile(r"<[/\w][^<>]*>|\{\\[^{}]*\}")
_NEW_SPEAKER = re.compile(r"[-–—]\s*|>>\s*")
_VOICE = re.compile(r"\s*<v[ .]")
_TIMED_WORD = re.compile(r"<\d+:[\d:.]+>")


def read_subtitles(path: Path, encoding: str) -> list[Block]:
    """A cue goes on with the one before if it soon follows it, and begins in lower case."""
    content = "\n".join(line.rstrip() or line for _, line in whole_lines(path, encoding)).strip()
    # Captions that roll up the screen, word by word, show each line in several cues.
    is_rolling = bool(_TIMED_WORD.search(content))
    blocks: list[tuple[list[str], str]] = []
    last_end, last_line = 0, ""
    for number, cue in enumerate(_cues(path, content), 1):
        is_soon = cue.start_in_seconds - last_end <= LONGEST_PAUSE_SECONDS
        for index, marked in enumerate(cue.lines):
            line = one_line(html.unescape(_TAG.sub("", marked)))
            if not line or (is_rolling and line == last_line):
                continue
            dash = _NEW_SPEAKER.match(line)
            goes_on = index > 0 or (is_soon and line[0].islower())
            if not blocks or dash or _VOICE.match(marked) or not goes_on:
                blocks.append(([], f"cue {number}"))
            blocks[-1][0].append(line[dash.end() :] if dash else line)
            last_line = line
        last_end = cue.end_in_seconds
    return [Block(text, place) for lines, place in blocks if (text := one_line(" ".join(lines)))]


def _cues(path: Path, content: str) -> list[webvtt.Caption]:
    if not content:
        return []
    kind = suffix_of(path)[1:]
    try:
        return webvtt.from_buffer(io.StringIO(content), kind).captions
    except (MalformedFileError, MalformedCaptionError, ValueError) as error:
        raise UnreadableFile(f"{path} is damaged, or isn't {kind.upper()}: {error}") from error
