"""Set up this clone and use it. It needs only Python 3.11 or newer.

    python book.py [Jupyter options]    open the book
    python book.py test [pytest options]    run the tests
    python book.py site    build the static book in build/site
    python book.py pdf    make the book as one file, build/fairlearnbook.pdf
    python book.py homework DIR ...    write a sheet, and install nbgrader to mark it
    python book.py refresh [FILE ...]    run notebooks, and store their outputs
    python book.py text FILE    print a notebook as text
    python book.py init DIR, check SHEET or doctor    as the fairlearnbook command

Everything is installed in .venv, beside this file. Later runs need no network.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
# A file's tests stay in one process, since they share a browser or the runs of the notebooks.
# Files keep their order, so that the slow ones in a browser are not left to the end.
IN_PARALLEL = ["-n", "logical", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
#: Each task with the extra that it needs, and what Python then runs.
TASKS = {
    "test": ("test", ["-m", "pytest", *IN_PARALLEL]),
    "site": ("site", [str(ROOT / "tools" / "build_site.py")]),
    "pdf": ("pdf", [str(ROOT / "tools" / "build_pdf.py")]),
    "homework": ("homework", ["-m", "fairlearnbook", "homework"]),
    "refresh": ("edit", [str(ROOT / "tools" / "refresh_notebooks.py")]),
    "text": ("edit", [str(ROOT / "tools" / "notebook_text.py")]),
}


def install(extra: str) -> None:
    """Install the book, with an optional extra, unless that is done for this pyproject.toml."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [VENV / f"installed-{name}" for name in {"book", extra or "book"}]
    usable = Path(PYTHON).exists()
    if usable and all(stamp.exists() and stamp.read_text() == digest for stamp in stamps):
        return
    print("Installing the book in .venv. This takes a few minutes, once.", file=sys.stderr)
    if not usable or subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).returncode:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    target = f".[{extra}]" if extra else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "-e", target]
    subprocess.run(pip, cwd=ROOT, stdout=sys.stderr, check=True)  # git may be reading our output
    for stamp in stamps:
        stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if tuple(sys.version_info[:2]) < (3, 11):
        sys.exit(f"The book needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    from fairlearnbook._cli.processes import INTERRUPTED, hand_over  # it may need that Python

    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if arguments and arguments[0] in TASKS:
        (extra, program), options = TASKS[arguments[0]], arguments[1:]
    else:
        extra, program, options = "", ["-m", "fairlearnbook"], arguments
    try:
        install(extra)
    except KeyboardInterrupt:
        print("The installation was stopped. Run this again to finish it.", file=sys.stderr)
        return INTERRUPTED
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"The installation failed: {error}\nCheck the network and run this again. "
            "On Debian or Ubuntu, Python also needs the python3-venv package."
        )
    if extra == "test":
        os.chdir(ROOT)  # pytest finds its settings there
    return hand_over([PYTHON, *program, *options])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
