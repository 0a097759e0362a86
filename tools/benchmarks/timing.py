"""Shared by the benchmarks: fair timing of rivals, and a description of the machine."""

import os
import platform
import statistics
import time
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version

from threadpoolctl import threadpool_info


def race(*rivals: Callable[[], object], rounds: int = 7) -> list[float]:
    """Median seconds for each rival. They take turns, after one round of warming up."""
    times: list[list[float]] = [[] for _ in rivals]
    for _ in range(rounds + 1):
        for rival, record in zip(rivals, times, strict=True):
            time.sleep(0.3)  # let the last rival's idle BLAS threads stop spinning
            start = time.perf_counter()
            rival()
            record.append(time.perf_counter() - start)
    return [statistics.median(record[1:]) for record in times]


def machine(*packages: str) -> str:
    import_module("numpy")  # so that there is a BLAS to ask
    threads = max(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    return (
        f"{platform.machine()}, {os.cpu_count()} cores, {threads} BLAS thread(s), "
        f"Python {platform.python_version()}, {versions}"
    )
