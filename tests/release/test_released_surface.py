"""A program written against a release still works. README.md says where the files are from."""

import json

import pytest
import surface
from book_files import RELEASES

SURFACES = {
    release.name: json.loads((release / "surface.json").read_text("utf-8")) for release in RELEASES
}
each_release = pytest.mark.parametrize("release", SURFACES)
#: The defaults that have changed. CHANGELOG.md has the arguments that restore the old result.
CHANGED = {
    f"fairlearnbook.{name}": ["eta KEYWORD_ONLY 0.0001"]
    for name in ("FairKernelTransformer", "FairGPRegressor", "FairGPClassifier")
}


def breaks(then, now):
    """The parameters that would break a call, given two lists from ``surface.parameters``."""
    positional = [p for p in then if p.split()[1].startswith("POSITIONAL")]
    moved = [p for i, p in enumerate(positional) if now[i : i + 1] != [p]]
    changed = [p for p in then if p not in now]
    required = [p for p in now if p not in then and len(p.split()) == 2 and " VAR_" not in p]
    return sorted({*moved, *changed, *required})


@each_release
def test_every_released_call_means_the_same(release):
    today = dict(surface.public_objects())
    released = SURFACES[release]["signatures"]
    assert [path for path in released if path not in today] == []
    found = {path: breaks(then, surface.parameters(today[path])) for path, then in released.items()}
    assert {path: broken for path, broken in found.items() if broken} == CHANGED


@each_release
def test_every_released_attribute_control_and_exercise_is_still_there(release):
    today = surface.names()
    lost = {key: set(then) - set(today[key]) for key, then in SURFACES[release]["names"].items()}
    assert {key: names for key, names in lost.items() if names} == {}


@pytest.mark.parametrize(
    ("later", "is_broken"),
    [
        (lambda a, b=1, *, c=2: 0, False),
        (lambda a, b=1, new=0, *, newer=0, c=2, **rest: 0, False),
        (lambda a, b=1: 0, True),
        (lambda x, b=1, *, c=2: 0, True),
        (lambda a, b=1, *, c=3: 0, True),
        (lambda a, new=0, b=1, *, c=2: 0, True),
        (lambda a, *, b=1, c=2: 0, True),
        (lambda a, b=1, *, c=2, needed: 0, True),
    ],
)
def test_the_guard_tells_an_addition_from_a_break(later, is_broken):
    then = surface.parameters(lambda a, b=1, *, c=2: 0)
    assert bool(breaks(then, surface.parameters(later))) == is_broken
