"""Refusing work that will not fit in memory, which is better than being killed in the middle."""

from pathlib import Path

import psutil

from ..core.messages import Message, Remedy

CGROUP = Path("/sys/fs/cgroup")
#: For each version of Linux's control groups: the files of the limit, of what all the container's
#: processes use, and of its parts; and the part that is only a cache of files, and will give way.
ACCOUNTS = (
    ("memory.max", "memory.current", "memory.stat", "inactive_file"),
    (
        "memory/memory.limit_in_bytes",
        "memory/memory.usage_in_bytes",
        "memory/memory.stat",
        "total_inactive_file",
    ),
)


def available_memory() -> int:
    """Bytes that are free. In a container such as Binder's, other kernels count too."""
    free = int(psutil.virtual_memory().available)
    for *names, cache in ACCOUNTS:
        try:
            limit, used, parts = ((CGROUP / name).read_text(encoding="ascii") for name in names)
            spare = dict(line.split() for line in parts.splitlines()).get(cache, 0)
            free = min(free, int(limit) - int(used) + int(spare))
        except (OSError, ValueError):  # no container, or one without a limit
            continue
    return free


def check_memory(n_numbers: int, work: str, remedy: Remedy | str) -> None:
    needed, free = 8 * n_numbers, available_memory()
    if needed > free:
        sizes = f"about {needed / 1e9:.1f} GB of memory, and {max(free, 0) / 1e9:.1f} GB is free"
        raise ValueError(Message(f"{work} needs {sizes}.", remedy, "close other notebooks"))


def check_matrices(n: int, count: int) -> None:
    """Fail now if so many n×n matrices would not fit."""
    remedy = Remedy("use a few hundred landmarks, as with {}", "n_landmarks", 500)
    check_memory(n * n * count, f"A fit on {n:,} kernel functions", remedy)
