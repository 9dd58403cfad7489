"""What Word's and Excel's files share: each is a zip archive of XML."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..common.errors import MweError
from .lines import UnreadableFile, read_whole

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_WORD_XML_BYTES = 200_000_000  # less, since all of it is parsed at once

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how encrypted files begin, and those from before 2007


def read_archive(path: Path, program: str) -> io.BytesIO:
    """Its sizes are checked first. Python never unpacks more of a member than it declares."""
    content = read_whole(path)
    if content.getbuffer()[:4] == _COMPOUND_FILE:
        raise UnreadableFile(
            f"{path} is encrypted, or in {program}'s old format. Save a copy without a password."
        )
    with damage_named(path, program), zipfile.ZipFile(content) as archive:
        members = archive.infolist()
    xml = [member for member in members if program == "Word" and "/media/" not in member.filename]
    for counted, limit in ((members, MAX_UNPACKED_BYTES), (xml, MAX_WORD_XML_BYTES)):
        if sum(member.file_size for member in counted) > limit:
            raise UnreadableFile(f"{path} unpacks to over the limit of {limit:,} bytes. Split it.")
    return content


@contextmanager
def damage_named(path: Path, program: str) -> Iterator[None]:
    """The libraries have no error of their own for damage: whatever fails first comes through."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of what they wouldn't keep on saving
            yield
    except (MweError, MemoryError):
        raise
    except Exception as error:
        raise UnreadableFile(f"{path} is damaged, or isn't from {program}: {error}") from error
