"""What repo2docker would build from this repository, read from what it hands to Docker."""

import re
import tarfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from string import Template
from typing import IO, Any

from repo2docker.__main__ import make_r2d  # type: ignore[import-not-found]

#: conda's name for a package, where pip has another.
RENAMED = {
    "brotli-python": "brotli",
    "jupyterhub-base": "jupyterhub",
    "nbconvert-core": "nbconvert",
    "python-fastjsonschema": "fastjsonschema",
    "python-tzdata": "tzdata",
}


@dataclass(frozen=True)
class Image:
    """``variables`` is its environment, and ``lock`` is conda's list of the base under the book."""

    variables: dict[str, str]
    lock: str

    @property
    def python(self) -> str:
        return re.findall(r"/python-(\d+\.\d+)\.", self.lock)[0]

    @property
    def base(self) -> dict[str, str]:
        """The version of each Python package in the base. Only their builds start with "py"."""
        found = re.findall(r"/([^/\s]+)-([^-/\s]+)-py[^-/\s]*$", self.lock, flags=re.M)
        return {RENAMED.get(name, name.replace("_", "-")): version for name, version in found}

    def path(self, variable: str) -> PurePosixPath:
        return PurePosixPath(self.variables[variable])


class Recorder:
    """Takes Docker's place. ``--no-build`` would not do, as it omits the build's arguments."""

    string_output = True
    image: Image

    def inspect_image(self, _name: str) -> None:
        return None

    def build(self, fileobj: IO[bytes], buildargs: Mapping[str, str], **_: Any) -> Iterator[str]:
        with tarfile.open(fileobj=fileobj) as context:
            dockerfile = _read(context, "Dockerfile")
            variables = _variables(dockerfile, buildargs)
            copied = rf"^COPY \S+ (\S+) {variables['NB_ENVIRONMENT_FILE']}$"
            lock = _read(context, re.findall(copied, dockerfile, flags=re.M)[0])
        self.image = Image(variables, re.sub("#.*", "", lock))
        return iter(())


def image_from(arguments: Sequence[str]) -> Image:
    """The image that ``repo2docker`` makes, given these arguments."""
    app, recorder = make_r2d(list(arguments)), Recorder()
    app.get_engine, app.log_level = lambda: recorder, "WARN"
    app.initialize()
    app.build()
    return recorder.image


def _read(context: tarfile.TarFile, name: str) -> str:
    stream = context.extractfile(name)
    assert stream is not None
    return stream.read().decode()


def _variables(dockerfile: str, given: Mapping[str, str]) -> dict[str, str]:
    """Follow the ARG and ENV lines, as Docker does."""
    known: dict[str, str] = {}
    for kind, line in re.findall(r"^(ARG|ENV) (.*)", dockerfile.replace("\\\n", ""), flags=re.M):
        for name, _, text in (word.partition("=") for word in line.split()):
            value = Template(text.strip('"')).safe_substitute(known)
            known[name] = given.get(name, value) if kind == "ARG" else value
    return known
