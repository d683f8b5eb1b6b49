"""Finding the WARC files inside a WACZ, the ZIP package that browser-based archivers write."""

import atexit
import shutil
import struct
import tempfile
import zlib
from pathlib import Path
from zipfile import ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from artnet.errors import InputError

MAGIC = b"PK\x03\x04"
_LOCAL_HEADER = struct.Struct("<26xHH")


def stored_warcs(path: Path) -> list[tuple[int, int]]:
    """Return where each uncompressed member begins and ends, so that it is read in place."""
    found = []
    with _open(path) as package, path.open("rb") as file:
        for member in _warcs(package):
            if member.compress_type == ZIP_STORED:
                file.seek(member.header_offset)
                lengths = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
                start = file.tell() + sum(lengths)
                found.append((start, start + member.file_size))
    return sorted(found)


def unpack_compressed(path: Path) -> list[Path]:
    """Copy the members that the ZIP itself has compressed to files that last for this process."""
    try:
        with path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                return []
        with _open(path) as package:
            members = [each for each in _warcs(package) if each.compress_type != ZIP_STORED]
            if not members:
                return []
            folder = tempfile.mkdtemp(prefix="artnet-wacz-")
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            if sum(member.file_size for member in members) > shutil.disk_usage(folder).free:
                raise InputError(f"{path}: is too large to unpack. Set TMPDIR to a larger disk.")
            return [Path(package.extract(member, folder)) for member in members]
    except (OSError, BadZipFile, zlib.error, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}") from error


def _open(path: Path) -> ZipFile:
    try:
        return ZipFile(path)
    except BadZipFile as error:
        raise InputError(
            f"{path}: is a damaged or cut-off WACZ file. Download it again."
        ) from error


def _warcs(package: ZipFile) -> list[ZipInfo]:
    members = [
        member
        for member in package.infolist()
        if member.filename.endswith((".warc", ".warc.gz")) and "__MACOSX/" not in member.filename
    ]
    if not members:
        raise InputError(f"{package.filename}: is a ZIP file, but holds no WARC files.")
    return members
