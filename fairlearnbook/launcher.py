"""Copying the notebooks for a learner, and opening them in JupyterLab."""

import json
import sys
from pathlib import Path

from ._processes import hand_over

TOUR = "00_tour.ipynb"
WORKING_FOLDER = "fairlearnbook-notebooks"
_BUNDLED = Path(__file__).parent / "_notebooks"  # only a wheel has this folder


def source_folder() -> Path:
    return _BUNDLED if _BUNDLED.is_dir() else Path(__file__).parents[1] / "notebooks"


def copy_notebooks(folder: Path, *, solutions: bool = True) -> None:
    """Copy the notebooks that ``folder`` lacks. A file that is there is never touched."""
    folder.mkdir(parents=True, exist_ok=True)
    sources, copied = sorted(source_folder().glob("*.ipynb")), 0
    for source in sources:
        content = source.read_bytes() if solutions else without_solutions(source.read_bytes())
        target = folder / source.name
        try:
            stream = target.open("xb")
        except FileExistsError:
            continue
        try:
            with stream:
                stream.write(content)
        except BaseException:  # half a notebook would later pass for the learner's own work
            target.unlink()
            raise
        copied += 1
    print(f"Copied {copied} notebook(s) to {folder.resolve()}")
    if kept := len(sources) - copied:
        print(f"Kept {kept} that were already there. To get a fresh copy of one, rename yours.")
        if not solutions:
            print("Those may still hold solutions. For handouts, use an empty folder.")


def without_solutions(content: bytes) -> bytes:
    notebook = json.loads(content)
    cells = notebook["cells"]
    notebook["cells"] = [c for c in cells if "solution" not in c["metadata"].get("tags", [])]
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def open_book(folder: Path | None, options: list[str]) -> int:
    """Start JupyterLab on the tour. A checkout is opened in place; an installed book is copied."""
    if folder is None and source_folder() != _BUNDLED:
        folder = source_folder()
    else:
        folder = folder or (Path() if Path(TOUR).exists() else Path(WORKING_FOLDER))
        copy_notebooks(folder)
    command = [sys.executable, "-m", "jupyterlab", *options]
    if not any("default_url" in option for option in options):
        command.append(f"--LabApp.default_url=/lab/tree/{TOUR}")
    command.append(f"--ServerApp.root_dir={folder.resolve()}")
    return hand_over(command)
