"""Telling whether a folder is on a network file system, where SQLite's write-ahead log is unsafe."""

import os
import sys
from functools import lru_cache
from pathlib import Path

_MOUNTS = "/proc/self/mounts"
# The last three are a virtual machine's view of its host's disk, which shares no memory with it either.
_REMOTE = frozenset(
    {"nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "afs", "webdav", "davfs", "ceph", "glusterfs", "lustre"}
    | {
        "gpfs",
        "beegfs",
        "sshfs",
        "rclone",
        "s3fs",
        "gcsfuse",
        "juicefs",
        "gvfsd-fuse",
        "9p",
        "vboxsf",
        "vmhgfs-fuse",
    }
)

# Every change to a file on one of these goes through this kernel, which a shared disk cannot promise.
_LOCAL_DISKS = frozenset(
    {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay", "ecryptfs"}
)


@lru_cache(maxsize=64)
def network_type(folder: Path) -> str | None:
    """The type of the network file system that a folder is on, such as `nfs4`. None for a local one."""
    path = os.path.join(os.path.realpath(folder), "")
    if sys.platform == "win32" and path.startswith("\\\\"):  # `realpath` spells a mapped drive out too
        return "a Windows share"
    found = _type_at(path, _mounts(path))
    return found if found in _REMOTE else None


def is_on_local_disks(folder: Path) -> bool:
    """Whether a folder, and whatever is mounted inside it, is known to be on this machine's own disks."""
    path = os.path.join(os.path.realpath(folder), "")
    mounts = _mounts(path)
    inside = [kind for point, kind in mounts if point.startswith(path)]
    return _LOCAL_DISKS.issuperset([_type_at(path, mounts), *inside])


def _type_at(path: str, mounts: list[tuple[str, str]]) -> str:
    found, longest = "", 0
    for point, kind in mounts:
        if len(point) >= longest and path.startswith(os.path.join(point, "")):
            found, longest = kind.removeprefix("fuse."), len(point)
    return found


def _mounts(path: str) -> list[tuple[str, str]]:
    """Return the (mount point, type) of the mounts that a path may be on. Later ones hide earlier ones."""
    try:
        if sys.platform == "linux":
            with open(_MOUNTS, "rb") as table:
                rows = [os.fsdecode(line).split(" ") for line in table]
            return [(row[1].replace("\\040", " "), row[2]) for row in rows if len(row) > 2]
        if sys.platform == "win32" or os.stat(path).st_dev == os.stat("/").st_dev:
            return []
        import psutil

        return [(mount.mountpoint, mount.fstype) for mount in psutil.disk_partitions(all=True)]
    except OSError:
        return []
