"""Searching the cells that are to be released for the answers to their exercises."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import shorten

from ..._chapters import conventions
from ..._chapters.blanks import has_dots, is_blank, unsolved_cells
from ..._chapters.conventions import KEY, SOLUTION, Cell, is_code, tags, text
from ..._chapters.files import Refusal
from ..._chapters.sections import split_at_headings
from ...exercises.marking import Code
from . import syntax
from .answer import Answer, answer_to, is_formula
from .dry_run import DryRun, as_in_jupyter
from .numbers import constant_value, final_formula, numbers_in
from .syntax import RETURN

#: A solution in words is looked for only if it is too long to occur in a question by chance.
MIN_SOLUTION_WORDS = 8
_HTML_COMMENT = re.compile(r"<!--(.*?)-->", flags=re.S)
_CODE_IN_PROSE = re.compile(r"`+([^`]+)`+")


def check_handout(cells: Sequence[Cell], folder: Path) -> None:
    """Raise ``Refusal`` if a notebook would give away an answer once its solutions are removed."""
    for section in split_at_headings(cells):
        # A handout's checks reply at once, so they need their keys.
        released = [cell for cell in unsolved_cells(section.cells) if KEY not in tags(cell)]
        check_section(section.cells, released, cells, folder)


def check_section(
    section: Sequence[Cell], released: Sequence[Cell], notebook: Sequence[Cell], folder: Path
) -> None:
    """Raise ``Refusal``, naming the cell, if a released cell gives away an answer of this section.

    ``section`` comes from ``split_at_headings(notebook)``, and holds the keys and the solutions.
    ``released`` is what students will get of it, and ``folder`` is where the notebook lies.
    """
    with as_in_jupyter(folder):
        found = next(_disclosures(section, released, notebook), None)
    if found:
        cell, why = found
        first_line = text(notebook[cell["position"] - 1]).strip().partition("\n")[0]
        raise Refusal(f"cell {cell['position']}, which begins {_quoted(first_line)}, {why}")


def _disclosures(
    section: Sequence[Cell], released: Sequence[Cell], notebook: Sequence[Cell]
) -> Iterator[tuple[Cell, str]]:
    worked = [solution for solution in map(conventions.solution_in, section) if solution]
    for cell in released:
        for solution in worked:
            if len(solution.split()) >= MIN_SOLUTION_WORDS and syntax.contains(
                text(cell), solution
            ):
                yield cell, _gives_away("it repeats the solution")
    blocks = [syntax.parse(code) for each in worked for code in conventions.python_in(each)]
    solved = ast.Module([line for block in blocks for line in block.body], [])
    for cell in section:
        if is_code(cell) and SOLUTION not in tags(cell) and conventions.calls_check(cell):
            yield from _disclosures_of(cell, solved, released, notebook)


def _disclosures_of(
    exercise: Cell, solution: ast.Module, released: Sequence[Cell], notebook: Sequence[Cell]
) -> Iterator[tuple[Cell, str]]:
    """Yield each cell that gives away an answer that the cell ``exercise`` checks, and how."""
    code = conventions.without_magics(text(exercise))
    tree, given = syntax.parse(code), syntax.without_keys(code)
    if not tree.body and not code.lstrip().startswith("#"):
        yield exercise, "is not valid Python, so it cannot be searched for your answer."
    earlier = [each for cell in notebook[: exercise["position"] - 1] for each in _code_in(cell)]
    run = DryRun.of(code, earlier)
    keys = ast.Module([line for each in [*earlier, code] for line in syntax.parse(each).body], [])
    for position, check in enumerate(syntax.calls_of(tree, "check")):
        key, value = run.checked.get(position, (None, None))
        answer = answer_to(check, key, given, solution, keys)
        has_blank = is_blank(code, answer.name)
        is_solution = not has_blank and _is_the_solution(answer.name, given, solution)
        if answer.accepts(value) or is_solution:
            yield exercise, "seems to hold your answer. Put the blank or the bug back."
        elif not has_blank and (run.errors or key is None):
            yield exercise, _cannot_run(run)
        for why in _left_in_the_exercise(answer, code, run):
            yield exercise, _gives_away(why)
        for cell in released:
            search = _in_code if is_code(cell) else _in_prose
            for why in search(answer, cell):
                yield cell, _gives_away(why)


def _code_in(cell: Cell) -> list[str]:
    """Return a cell's code, or that of its folded solution, on which later keys may depend."""
    return [text(cell)] if is_code(cell) else conventions.python_in(conventions.solution_in(cell))


def _is_the_solution(name: str, given: ast.Module, solution: ast.Module) -> bool:
    def definition(tree: ast.Module) -> list[str]:
        values = [value for target, value in syntax.assignments(tree) if target == name]
        return [ast.unparse(node) for node in syntax.functions_named(tree, name) or values][-1:]

    return bool(definition(given)) and definition(given) == definition(solution)


def _left_in_the_exercise(answer: Answer, code: str, run: DryRun) -> Iterator[str]:
    """Yield the signs of an answer in the exercise's own cell, however that answer is written."""
    tree = syntax.without_keys(code)
    for statement in syntax.unreachable(tree):
        yield f"the line {_quoted(ast.unparse(statement))} comes after the return"
    functions = syntax.functions_named(tree, answer.name)
    outer = [line for line in tree.body if not isinstance(line, ast.FunctionDef)]
    assigned = syntax.assignments(ast.Module(outer, []))
    values = [value for target, value in assigned if target == answer.name]
    is_overwritten = values and has_dots(values[-1]) and not syntax.names_read(values[-1])
    if len(functions) > 1 or (is_overwritten and not all(map(has_dots, values))):
        yield f"it also sets {answer.name} above the blank"

    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    known = {*run.names, *vars(builtins), *syntax.names_read(tree), *parameters} - {"print"}
    for comment in syntax.comments(code, beside_given_code=False):
        if _is_code_for_a_blank(comment, answer, known, parameters):
            yield f"the comment {_quoted(comment)} holds code for it"

    if not is_blank(code, answer.name):
        return
    others = {target for target, _ in assigned} - answer.data
    others |= {line.name for line in tree.body if isinstance(line, ast.FunctionDef)}
    for name in sorted((others & run.names.keys()) - {answer.name}):
        is_function = isinstance(answer.key, Code) and callable(run.names[name])
        if answer.equals(run.names[name]) or (is_function and answer.accepts(run.names[name])):
            yield f"{name} passes the check"
    for function in functions[-1:]:
        for name, changed in run.returning_each_local(function):
            if answer.accepts(changed):
                yield f"returning {name} passes the check"


def _is_code_for_a_blank(
    comment: str, answer: Answer, known: set[str], parameters: set[str]
) -> bool:
    """Return whether a comment is code that computes the answer, or a step towards it.

    That is a formula in ``known`` names, a line that fills a blank, or an assignment that is
    computed from the ``parameters`` of a function.
    """
    match syntax.parse(comment).body:
        case [ast.Expr(value)]:
            values = [value] if syntax.names_read(value) <= known else []
        case [statement]:
            values = [
                value
                for target, value in syntax.assignments(statement)
                if target in answer.blanks | {RETURN} or syntax.names_read(value) & parameters
            ]
        case _:
            values = []
    return any(is_formula(value) and not has_dots(value) for value in values)


def _in_code(answer: Answer, cell: Cell) -> Iterator[str]:
    """Yield the signs of an answer in a code cell's comments, statements and saved output."""
    for comment in syntax.comments(text(cell)):
        if _is_in_comment(answer, comment):
            yield f"the text {_quoted(comment)} holds it"
    tree = syntax.without_keys(text(cell))
    for node in ast.walk(tree):
        if isinstance(node, ast.expr) and ast.unparse(node) in answer.formulas:
            yield f"it computes {_quoted(ast.unparse(node))}"
    values = [value for target, value in syntax.assignments(tree) if target not in answer.data]
    values += [line.value for line in tree.body if isinstance(line, ast.Expr)]
    values += [value for call in syntax.calls_of(tree, "print") for value in call.args]
    for value in values:
        if answer.equals(constant_value(value)):
            yield f"{_quoted(ast.unparse(value))} is the right value"
    for line in conventions.output_text(cell).splitlines():
        if answer.equals(numbers_in(line)):
            yield f"its saved output shows {_quoted(line)}"


def _is_in_comment(answer: Answer, comment: str) -> bool:
    numbers = numbers_in(comment)
    runs = [numbers[start : start + answer.size] for start in range(len(numbers))]
    has_number = any(map(answer.equals, [*runs, final_formula(comment)]))
    return has_number or any(syntax.contains(comment, f) for f in answer.formulas + answer.steps)


def _in_prose(answer: Answer, cell: Cell) -> Iterator[str]:
    """Yield the signs of an answer in a Markdown cell.

    A question's data may equal its answer, so a number counts only if it is called the answer.
    """
    for comment in _HTML_COMMENT.findall(text(cell)):
        if _is_in_comment(answer, comment):
            yield f"the comment {_quoted(comment)} holds it"
    for code in _CODE_IN_PROSE.findall(text(cell)):
        if any(syntax.contains(code, formula) for formula in answer.formulas):
            yield f"it shows the code {_quoted(code)}"
    name = re.escape(answer.name)
    subject = rf"\b(?:answer|solution|result)\W*?(?:is|should be|:|=)|(?:^|`){name} ="
    for claim in re.finditer(rf"(?:{subject})(?P<rest>.*?)(?:\. |$)", text(cell), re.I | re.M):
        if answer.equals(numbers_in(claim["rest"])):
            yield f"it says {_quoted(claim[0])}"


def _gives_away(why: str) -> str:
    return (
        f"gives away the answer: {why}. Remove that, or move it to a cell tagged solution or key."
    )


def _cannot_run(run: DryRun) -> str:
    error = f" ({run.errors[0]})" if run.errors else ""
    return (
        f"has no blank and could not be run{error}, so it may hold your answer. Put ... where the "
        "answer goes, or make the cell run as far as its check."
    )


def _quoted(words: str) -> str:
    return repr(shorten(words, width=70, placeholder="..."))
