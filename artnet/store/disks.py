"""Telling whether a file is on a network disk."""

import ctypes
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path, PurePath, PurePosixPath

_NETWORK = re.compile(
    r"nfs\d?|cifs|smb\w*|afpfs|afs|webdav|davfs|9p|ceph|lustre|gpfs|beegfs|"
    r"fuse\.(?:sshfs|glusterfs|ceph\S*|rclone|s3fs|gcsfuse|blobfuse\d?|gvfsd-fuse)"
)
_DRIVE_REMOTE = 4


def network_file_system(path: Path) -> str | None:
    """Return the kind of network file system that holds an absolute path, if one does."""
    if sys.platform == "win32":
        remote = ctypes.windll.kernel32.GetDriveTypeW(path.anchor) == _DRIVE_REMOTE
        return "a Windows share" if remote else None
    try:
        if sys.platform == "linux":
            mounts = linux_mounts(Path("/proc/self/mounts").read_text(errors="replace"))
        else:
            listing = subprocess.run(["/sbin/mount"], capture_output=True, timeout=5)
            mounts = re.findall(r" on (.+) \((\w+)", listing.stdout.decode(errors="replace"))
    except (OSError, subprocess.SubprocessError):
        return None
    return network_mount(path, mounts)


def linux_mounts(table: str) -> list[tuple[str, str]]:
    """Return each mount point and its file system, from the text of /proc/self/mounts."""
    return [
        (re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), fields[1]), fields[2])
        for fields in map(str.split, table.splitlines())
        if len(fields) > 2
    ]


def network_mount(path: PurePath, mounts: Iterable[tuple[str, str]]) -> str | None:
    """Return the file system of the innermost mount that holds a path, if it is a network's."""
    kinds = {PurePosixPath(point): kind for point, kind in mounts}
    kind = next((kinds[p] for p in PurePosixPath(path).parents if p in kinds), "")
    return kind if _NETWORK.fullmatch(kind) else None
