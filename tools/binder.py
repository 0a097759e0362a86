# /// script
# requires-python = ">=3.11"
# dependencies = ["jupyter-repo2docker==2026.4.0", "uv"]
# ///
"""Keep binder/ in step with the base on which repo2docker builds. Run it with ``uv run``.

python   prints the base's version of Python
base     prints its packages, as requirements for pip
check    checks the pins, and the hub's recipe in docs/hosts.md
pins     writes new pins
"""

import argparse
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from binder_image import Image, image_from

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "binder" / "constraints.txt"
RECIPE = (ROOT / "docs" / "hosts.md").read_text(encoding="utf-8")
HEADER = """\
# Made by: uv run tools/binder.py pins
# Binder's base brings Jupyter and all that it needs, and so none of that is pinned here.
"""


def documented_image() -> Image:
    (line,) = re.findall(r"^repo2docker (.*)", RECIPE.replace("\\\n", ""), flags=re.M)
    with chdir(ROOT):
        return image_from(shlex.split(line.replace("REGISTRY", "example.org")))


def requirements(versions: dict[str, str]) -> str:
    return "".join(f"{name}=={version}\n" for name, version in sorted(versions.items()))


def versions_in(text: str) -> dict[str, str]:
    return dict(re.findall(r"^([\w.-]+)==(\S+)", text, flags=re.M))


def problems(image: Image) -> Iterator[str]:
    if shared := sorted(versions_in(PINS.read_text(encoding="utf-8")).keys() & image.base.keys()):
        yield f"binder/constraints.txt pins what belongs to the base: {', '.join(shared)}"
    start, home = image.path("R2D_ENTRYPOINT"), image.path("HOME")
    if start.is_relative_to(home):
        yield f"The hub's recipe puts {start} where a student's volume on {home} hides it."
    if (pinned := f"jupyter-repo2docker=={metadata.version('jupyter-repo2docker')}") not in RECIPE:
        yield f"The hub's recipe does not install {pinned}, which is the one that is checked."


def resolve(python: str, wanted: str, *sources: str) -> dict[str, str]:
    """The newest versions that meet these requirements, and those of any further files."""
    with TemporaryDirectory() as folder:
        (listed := Path(folder, "wanted.in")).write_text(wanted, encoding="utf-8")
        command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", str(listed), *sources]
        command += ["--python-version", python, "--python-platform", "linux"]
        return versions_in(subprocess.check_output(command, text=True))


def new_pins(image: Image) -> str:
    """What the book adds to the base, less anything that a later base is about to bring."""
    together = resolve(
        image.python, requirements(image.base), str(ROOT / "pyproject.toml"), "--extra=tables"
    )
    later = resolve(image.python, "\n".join(image.base))
    return HEADER + requirements({name: together[name] for name in together.keys() - later.keys()})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["python", "base", "check", "pins"])
    action, image = parser.parse_args().action, documented_image()
    if action == "python":
        print(image.python)
    elif action == "base":
        print(requirements(image.base), end="")
    elif action == "check":
        sys.exit("\n".join(problems(image)) or None)
    else:
        PINS.write_text(new_pins(image), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
