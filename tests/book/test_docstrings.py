"""``help`` gives every argument of every public name. pytest runs the examples as doctests."""

import inspect
import re

import pytest
from numpydoc.docscrape import NumpyDocString

import fairlearnbook as fb


def public_objects():
    """Each public function and class, and each method that the book wrote for those classes."""
    for module in (fb, fb.datasets, fb.explorers, fb.plotting, fb.exercises):
        for name in module.__all__:
            path, thing = f"{module.__name__}.{name}", getattr(module, name)
            yield path, thing
            if inspect.isclass(thing):
                for member, method in inspect.getmembers(thing, inspect.isfunction):
                    if not member.startswith("_") and method.__module__.startswith("fairlearnbook"):
                        yield f"{path}.{member}", method


PUBLIC = dict(public_objects())
each_public_name = pytest.mark.parametrize("path", PUBLIC)
ARRAY = re.compile(r"Array|ndarray|DataFrame|Series|array-like")


def sections(path):
    return NumpyDocString(inspect.getdoc(PUBLIC[path]))


@each_public_name
def test_every_argument_is_described_in_order_and_every_array_has_its_shape(path):
    if path.endswith("Warning"):
        pytest.skip("its arguments are those of any warning")
    parameters = dict(inspect.signature(PUBLIC[path]).parameters)
    parameters.pop("self", None)
    entries = sections(path)["Parameters"]
    assert [entry.name.lstrip("*") for entry in entries] == list(parameters)
    for entry, parameter in zip(entries, parameters.values(), strict=True):
        assert entry.type and entry.desc, entry.name
        annotation = str(parameter.annotation)
        if ARRAY.search(annotation + entry.type) and "Callable" not in annotation:
            assert "shape" in entry.type, entry.name


@pytest.mark.parametrize("path", [path for path in PUBLIC if inspect.isfunction(PUBLIC[path])])
def test_every_result_is_described_and_every_array_has_its_shape(path):
    entries = sections(path)["Returns"]
    assert bool(entries) == (inspect.signature(PUBLIC[path]).return_annotation is not None)
    for entry in entries:
        assert entry.desc
        assert "shape" in entry.type or not ARRAY.search(entry.type)


def test_every_core_function_and_estimator_has_an_example():
    things = [getattr(fb, name) for name in fb.__all__]
    needy = [t for t in things if ".core." in t.__module__ or hasattr(t, "with_epsilon")]
    assert {fb.mbasis, fb.PrincipalPairs, fb.FairGPRegressor} <= set(needy)
    assert [t for t in needy if not NumpyDocString(inspect.getdoc(t))["Examples"]] == []
