"""Named arrays as one small zip file of plain numbers."""

import io
import zipfile
from collections.abc import Mapping

import numpy as np

from ..common.hashing import sequence_keys

Arrays = dict[str, np.ndarray]

_SEPARATOR = "\x1e"


def packed(arrays: Mapping[str, np.ndarray]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        for name, array in arrays.items():
            if name.endswith(".keys") and name.replace(".keys", ".stems") in arrays:
                continue
            for suffix, part in _compressible(name, array).items():
                content = io.BytesIO()
                np.save(content, part, allow_pickle=False)
                # A ZipInfo has a fixed date, so that equal models are equal files.
                member = zipfile.ZipInfo(f"{name}{suffix}.npy")
                members.writestr(member, content.getvalue(), zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def _compressible(name: str, array: np.ndarray) -> Arrays:
    if array.dtype == object:
        cells = [cell or "" for cell in array.tolist()]
        numbers = {cell: number for number, cell in enumerate(dict.fromkeys(cells))}
        codes = np.frombuffer(_SEPARATOR.join(numbers).encode(), np.uint8)
        return {"+codes": codes, "+numbers": _planes(np.array([numbers[c] for c in cells], "<u4"))}
    if name.endswith(".keys"):
        return {"+steps": _planes(np.diff(array, prepend=array.dtype.type(0)))}
    if name.endswith(".stems"):
        distinct, members = np.unique(array[array > 0], return_inverse=True)
        sizes = np.count_nonzero(array, axis=1).astype(np.uint8)
        return {"+distinct": distinct, "+sizes": sizes, "+members": _planes(members.astype("<u4"))}
    return {"": np.asfortranarray(array) if name.endswith(".measures") else array}


def unpacked(data: bytes, width_of_stems: int) -> Arrays:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        parts = dict(archive)
    arrays = {name: np.ascontiguousarray(part) for name, part in parts.items() if "+" not in name}
    for name, _, suffix in (name.partition("+") for name in parts):
        if suffix == "codes":
            cells = np.array(parts[f"{name}+codes"].tobytes().decode().split(_SEPARATOR), object)
            arrays[name] = cells[_from_planes(parts[f"{name}+numbers"])]
        elif suffix == "steps":
            steps = _from_planes(parts[f"{name}+steps"])
            arrays[name] = steps.cumsum(dtype=steps.dtype)
        elif suffix == "sizes":
            is_member = np.arange(width_of_stems) < parts[f"{name}+sizes"][:, None]
            arrays[name] = stems = np.zeros(is_member.shape, np.uint64)
            stems[is_member] = parts[f"{name}+distinct"][_from_planes(parts[f"{name}+members"])]
            arrays[name.replace(".stems", ".keys")] = keys = sequence_keys(stems)
            keys[-1] = np.iinfo(np.uint64).max
    return arrays


def _planes(numbers: np.ndarray) -> np.ndarray:
    """All the lowest bytes, then all the next: the high ones are alike, and compress well."""
    little_endian = numbers.astype(numbers.dtype.newbyteorder("<"))
    return np.ascontiguousarray(
        little_endian.view(np.uint8).reshape(len(numbers), numbers.itemsize).T
    )


def _from_planes(planes: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(planes.T).view(f"<u{len(planes)}").ravel()
