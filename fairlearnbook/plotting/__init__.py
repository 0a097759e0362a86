"""Static figures in the book's style. Most return a picture that shows as a cell's last line."""

from .charts import clouds, curves, histograms, people
from .diagrams import construction_diagram, projection_diagram, reflection_diagram, stretch_diagram
from .picture import show
from .tradeoffs import compare_methods, compare_tradeoffs, plot_tradeoff

__all__ = [
    "clouds",
    "compare_methods",
    "compare_tradeoffs",
    "construction_diagram",
    "curves",
    "histograms",
    "people",
    "plot_tradeoff",
    "projection_diagram",
    "reflection_diagram",
    "show",
    "stretch_diagram",
]
