"""The Python that runs in a reader's browser: Pyodide, numpy, sympy and a part of this package."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zlib import crc32

from .downloads import BUILD, ROOT, fetch

PYODIDE, PLATFORM, PYTHON = "314.0.8", "pyemscripten_2026_0_wasm32", "3.14"
WHEELS = ["numpy==2.6.0", "sympy==1.14.0", "mpmath==1.3.0"]
PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]
STDLIB = "python_stdlib.zip"
#: What the first cell of a chapter imports. The explorers and the plots are only names there.
OURS = ["*.py*", "core/*.py", "exercises/**/*.py", "datasets/*.py*"]
OURS += ["explorers/__init__.py*", "plotting/__init__.py*"]
SOURCES = ROOT / "tools" / "site" / "python"


def write_python(folder: Path) -> None:
    """Fill the folder that site/python/worker.js loads from."""
    shutil.copytree(_compiled(), folder)
    # A browser refuses a module unless it is served as JavaScript, and many hosts do not know .mjs.
    for module in list(folder.glob("*.mjs")):
        module.rename(module.with_suffix(".js"))
    shutil.copy(SOURCES / "worker.js", folder)
    _write_book_archive(folder / "book.zip")
    sizes = {path.name: path.stat().st_size for path in sorted(folder.iterdir())}
    (folder / "sizes.json").write_text(json.dumps(sizes), encoding="utf-8")
    notice = (SOURCES / "NOTICE.txt").read_text(encoding="utf-8")
    notice = notice.format(pyodide=PYODIDE, wheels=", ".join(WHEELS))
    (folder / "NOTICE.txt").write_text(notice, encoding="utf-8")


def _write_book_archive(target: Path) -> None:
    """Pack the runner and the modules that it needs.

    The entries carry no modification times, so that equal sources give the same address, and
    readers need not download Python again after every build.
    """
    package = ROOT / "fairlearnbook"
    ours = sorted(path for pattern in OURS for path in package.glob(pattern))
    files = {path.relative_to(ROOT).as_posix(): path for path in ours}
    files["runner.py"] = SOURCES / "runner.py"
    files["static_book/cell_dependencies.py"] = Path(__file__).with_name("cell_dependencies.py")
    with ZipFile(target, "w") as archive:
        for name, path in files.items():
            archive.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED)


def _compiled() -> Path:
    """Pyodide and the packages, made once. Compiling in the browser would double the first wait."""
    recipe = " ".join(WHEELS).encode() + (SOURCES / "compile.py").read_bytes()
    folder = BUILD / f"pyodide-{PYODIDE}-{crc32(recipe):08x}"
    if folder.exists():
        return folder
    print("Fetching and compiling Python for the browser. This takes a minute, once.")
    BUILD.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=BUILD) as temporary:
        given, made = Path(temporary, "given"), Path(temporary, "made")
        fetch(f"pyodide@{PYODIDE}", [*PYODIDE_FILES, STDLIB], given)
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
        pip += ["--no-deps", "--platform", PLATFORM, "--python-version", PYTHON]
        if subprocess.call([*pip, "--dest", given, *WHEELS]):
            sys.exit(f"pip could not fetch {', '.join(WHEELS)}. Check the network, and try again.")
        made.mkdir()
        subprocess.run(["node", SOURCES / "compile.mjs", given, made], check=True)
        for name in PYODIDE_FILES:
            shutil.copy(given / name, made)
        made.rename(folder)
    return folder
