"""Data for the book: two bundled sets, seeded simulations, and your own table."""

from .bundled import (
    Split,
    load_adult,
    load_adult_table,
    load_communities,
    load_peer_curves,
    load_peer_results,
)
from .simulated import (
    Simulation,
    make_applicants,
    make_biased_labels,
    make_curve,
    make_gaussian,
    make_non_elliptical,
    make_student_t,
)
from .tables import read_table

__all__ = [
    "Simulation",
    "Split",
    "load_adult",
    "load_adult_table",
    "load_communities",
    "load_peer_curves",
    "load_peer_results",
    "make_applicants",
    "make_biased_labels",
    "make_curve",
    "make_gaussian",
    "make_non_elliptical",
    "make_student_t",
    "read_table",
]
