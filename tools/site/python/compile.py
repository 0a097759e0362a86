"""Turns the archives in /given into archives of bytecode in /made, with no tests or headers."""

import marshal
import warnings
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

ARCHIVES = {
    "python_stdlib.zip": ["python_stdlib.zip"],
    "numpy.zip": ["numpy-*.whl"],
    "sympy.zip": ["sympy-*.whl", "mpmath-*.whl"],
}
UNUSED_FOLDERS, UNUSED_KINDS = {"tests", "benchmarks", "include"}, {".pyi", ".a", ".pxd"}


def repack(sources: Iterable[Path], target: ZipFile) -> None:
    for source in map(ZipFile, sources):
        for name in source.namelist():
            path, content = PurePosixPath(name), source.read(name)
            if path.suffix == ".py" and UNUSED_FOLDERS.isdisjoint(path.parts):
                code = compile(content, name, "exec", dont_inherit=True)
                target.writestr(f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
            elif path.suffix not in UNUSED_KINDS and UNUSED_FOLDERS.isdisjoint(path.parts):
                target.writestr(name, content)


warnings.simplefilter("ignore", SyntaxWarning)  # they are about other people's code
for archive_name, patterns in ARCHIVES.items():
    with ZipFile(Path("/made", archive_name), "w", ZIP_DEFLATED) as archive:
        repack([path for pattern in patterns for path in Path("/given").glob(pattern)], archive)
