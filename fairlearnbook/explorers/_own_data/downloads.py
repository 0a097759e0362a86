"""The part of the form that takes the results away: the report, the curve, and predictions."""

import re
import warnings
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ...analysis import report
from ...analysis.result import Analysis
from ...datasets._header import unique_names
from ...estimators.diagnostics import FairnessWarning
from .files import File
from .transfer import Download, Upload

QUESTIONS = {
    "chosen_by": "Who chose the criterion, and why?",
    "label_records": "What does the target really record?",
}


class Downloads:
    """Everything here is about the analysis that it was last given."""

    _analysis: Analysis

    def __init__(self) -> None:
        self.answers = {name: _box(question) for name, question in QUESTIONS.items()}
        self.buttons = {
            "report": Download("Download the report", self._report),
            "curve": Download("Download the table", self._curve),
            "figure": Download("Download the figure", self._figure),
        }
        self.predicting: dict[str, Any] = {
            "new_rows": Upload("Predict for a file of new rows"),
            "predictions": Download("Download the predictions", lambda: self._predictions),
        }
        self.status = widgets.HTML()
        self._stem, self._options, self._predictions = "", dict[str, Any](), ("", b"")
        self.predicting["new_rows"].observe(self._predict, "value")

    def take(self, analysis: Analysis, name: str, options: dict[str, Any]) -> None:
        """``name`` is that of the analysed file, and ``options`` are how it was read."""
        self._analysis, self._stem, self._options = analysis, _stem(name), options
        self.status.value, self.predicting["predictions"].disabled = "", True

    def _report(self) -> tuple[str, bytes]:
        answers = {name: box.value for name, box in self.answers.items()}
        return f"{self._stem}-report.html", report.page(self._analysis, **answers)

    def _curve(self) -> tuple[str, bytes]:
        return f"{self._stem}-tradeoff.csv", report.as_csv(self._analysis.tradeoff)

    def _figure(self) -> tuple[str, bytes]:
        return f"{self._stem}-tradeoff.svg", report.figure(self._analysis)

    def _predict(self, _change: object) -> None:
        for file in map(File.uploaded, self.predicting["new_rows"].value):
            self.predicting["predictions"].disabled = True
            try:
                rows = self._read(file)
                with warnings.catch_warnings(
                    record=True, action="always", category=FairnessWarning
                ) as caught:
                    found = self._analysis.predict(rows)
            except ValueError as error:
                self.status.value = report.part("alerts", [f"Cannot use {file.name!r}. {error}"])
                return
            both = pd.concat([rows, found], axis="columns")
            both.columns = unique_names(dict(enumerate(both.columns)))
            self._predictions = f"{_stem(file.name)}-predictions.csv", report.as_csv(both)
            self.predicting["predictions"].disabled = False
            done = f"Predicted for the {len(rows):,} rows of {file.name!r}, with the fair model."
            alarms = [str(warning.message) for warning in caught]
            notes = " ".join([done, *rows.attrs["notes"][1:]])
            self.status.value = report.part("lines", [notes]) + report.part("alerts", alarms)

    def _read(self, file: File) -> pd.DataFrame:
        """The analysed file's decimal mark counts only where this one does not show its own."""
        reader = file.open()
        shared = {name: self._options[name] for name in ("header", "missing")}
        try:
            return reader.table(**shared)
        except ValueError:
            return reader.table(**shared, decimal=self._options["decimal"])


def _box(question: str) -> widgets.Textarea:
    layout = {"flex_flow": "column", "width": "400px", "max_width": "98%", "align_items": "stretch"}
    style = {"description_width": "max-content"}
    return widgets.Textarea(description=question, rows=3, layout=layout, style=style)


def _stem(name: str) -> str:
    return re.sub(r"\W+", "-", re.sub(r"(\.\w{1,7}){1,2}$", "", name)).strip("-") or "table"
