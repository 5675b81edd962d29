"""Evaluates a binding for a numeral, and says whether the two agree."""

import ast
import math
import re
from typing import Literal

from claimlock.checks.numerals import Numeral
from claimlock.checks.trace import Candidate, Place
from claimlock.evidence.bindings import BindingError, evaluate
from claimlock.evidence.model import Evidence

Fit = Literal["rounded", "cut off", "bound", "approximate"]

READERS = ("col", "at", "rows", "columns")
_COUNTERS = ("count", "distinct")
_SCALES = (1, 100, 1000)
_ABOUT_TOLERANCE = 0.05
_FILLER = r"[\s$€£]*$"
_BELOW = re.compile(
    r"(?:[<≤]=?|\b(?:(?:less|fewer|lower|smaller|no more|no greater) than|under|below|at most"
    rf"|within)){_FILLER}",
    re.IGNORECASE,
)
_ABOVE = re.compile(
    r"(?:[>≥]=?|\b(?:(?:more|greater|higher|larger|no less|no fewer) than|over|above|at least"
    rf"|exceed\w*)){_FILLER}",
    re.IGNORECASE,
)
_ACROSS = re.compile(
    r"\b(?:averag\w+|means?|medians?|aggregated|pooled|summed|computed|measured|evaluated|tested"
    r"|repeated|deviations?|errors?)\)? (?:over|under|within) $",
    re.IGNORECASE,
)
_ABOUT = re.compile(
    rf"(?:[≈~]|\b(?:about|around|approx\w*\.?|roughly|nearly|almost|some|circa|ca\.)){_FILLER}",
    re.IGNORECASE,
)


def read_binding(binding: str, numeral: Numeral, evidence: Evidence) -> Candidate:
    """What `binding` comes to. Raises BindingError if that does not come from the evidence."""
    bound = evaluate(binding, evidence)
    if not bound.places or _is_constant(binding, bound.value, numeral, evidence):
        raise BindingError(
            "the binding's value does not depend on the evidence",
            help="read it with col(), at() or rows(); or exempt the number, with a reason",
        )
    places = tuple(Place(file, locator) for file, locator in bound.places)
    one_cell = re.fullmatch(r"(?:col|at)\([^()]*\)( [*/] [\d.e]+)?", binding)
    if one_cell and len(places) == 1:
        source = ", ".join(part for part in bound.places[0] if part) + (one_cell[1] or "")
    else:
        source = binding
    return Candidate(binding, bound.value, places, f"{source} = {bound.value:.6g}")


def relation(before: str) -> Literal["<", ">", ""]:
    """Whether the words before a numeral make it an upper or a lower bound."""
    if _ACROSS.search(before):  # "averaged over 5 seeds"
        return ""
    below, above = _BELOW.search(before), _ABOVE.search(before)
    if below and above:  # "no more than" ends in "more than"
        return "<" if below.start() < above.start() else ">"
    return "<" if below else ">" if above else ""


def fit(numeral: Numeral, value: float) -> Fit | None:
    """How the numeral, read with the words before it, is a fair account of `value`."""
    if side := relation(numeral.before):
        if value <= numeral.value if side == "<" else value >= numeral.value:
            return "bound"
        if re.search(r"\bp(?:[- ]values?)? ?[<>≤≥]=? ?$", numeral.before, re.IGNORECASE):
            return None  # 0.054 rounds to 0.05, yet is on the other side of it
    if numeral.agrees(value):
        return "rounded"
    if numeral.cuts_off(value):
        return "cut off"
    if numeral.value and (_ABOUT.search(numeral.before) or numeral.magnitude != 1):
        last_place = 10.0 ** (math.floor(math.log10(abs(numeral.value))) - numeral.digits + 1)
        if abs(value - numeral.value) <= min(last_place / 2, abs(value) * _ABOUT_TOLERANCE):
            return "approximate"
    return None


def in_authors_scale(binding: str, numeral: Numeral, evidence: Evidence) -> Candidate:
    """As `read_binding`, but a fraction that is printed as a percentage gains its `* 100`."""
    plain = read_binding(binding, numeral, evidence)
    percent = numeral.unit is not None and numeral.unit.symbol in ("%", "percent")
    # Without a per cent sign, only the digits can show that a scale is meant.
    meant = numeral.agrees(plain.value * 100) and numeral.unit is None and numeral.digits > 1
    if numeral.agrees(plain.value) or not (meant or (percent and abs(plain.value) <= 1)):
        return plain
    if abs(plain.value * 100 - numeral.value) >= abs(plain.value - numeral.value):
        return plain
    simple = isinstance(parse(binding), ast.Call)
    return read_binding(f"{binding} * 100" if simple else f"({binding}) * 100", numeral, evidence)


def direction(binding: str, evidence: Evidence) -> int:
    """The sign that `abs` hides, which a word such as "lower" then carries; else 0."""
    if "abs" not in binding:
        return 0
    hidden = [node for node in ast.walk(parse(binding)) if called(node) == "abs"]
    if len(hidden) != 1 or not isinstance(hidden[0], ast.Call):
        return 0
    try:
        value = evaluate(ast.unparse(hidden[0].args[0]), evidence).value
    except BindingError:  # abs of many values, as in a mean absolute error
        return 0
    return int(value > 0) - int(value < 0)


def parse(binding: str) -> ast.expr:
    try:
        return ast.parse(binding.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Constant(None)


def called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def reads(binding: str) -> list[list[object]]:
    """The literal arguments of each call that reads evidence. The first is the file."""
    calls = (node for node in ast.walk(parse(binding)) if isinstance(node, ast.Call))
    try:
        return [
            [ast.literal_eval(part) for part in (*call.args, *(k.value for k in call.keywords))]
            for call in calls
            if called(call) in READERS and call.args
        ]
    except (ValueError, TypeError):
        return []


def typed_numbers(binding: str) -> list[float]:
    """The numbers that take part in the arithmetic, apart from those that change a scale."""
    found: list[float] = []
    waiting: list[ast.AST] = [parse(binding)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            found.append(node.value)
        elif isinstance(node, ast.Call) and called(node) in ("round", "quantile", "top"):
            waiting += node.args[:1]
        elif called(node) not in READERS and not isinstance(node, ast.Compare):
            waiting += ast.iter_child_nodes(node)
    return [number for number in found if number not in _SCALES]


def _is_constant(binding: str, value: float, numeral: Numeral, evidence: Evidence) -> bool:
    """Whether other results would give the same numeral, as with `col(…) * 0 + 89.4`."""
    if not re.search(r"[-+*/\[]|\b(?:min|max)\b", re.sub(r'"[^"]*"', "", binding)):
        return False
    if re.fullmatch(r"\w+\([^()]*\) [*/] 10+", binding) or not (value or typed_numbers(binding)):
        return False
    for factor in (3.7, 0.013):
        shaken = ast.unparse(_Shake(factor).visit(parse(binding)))
        try:
            if abs(evaluate(shaken, evidence).value - value) > min(numeral.step, abs(value)) / 100:
                return False
        except BindingError:
            return False
    return True


class _Shake(ast.NodeTransformer):
    """Moves each value that is read from the evidence: equal readings equally, others not."""

    def __init__(self, factor: float) -> None:
        self.factor = factor
        self.seen: dict[str, int] = {}

    def visit(self, node: ast.AST) -> ast.AST:
        if called(node) not in (*READERS, *_COUNTERS) and not isinstance(node, ast.Compare):
            return self.generic_visit(node)
        if not any(called(inner) in READERS for inner in ast.walk(node)):
            return node
        text = ast.unparse(node)
        nth = self.seen.setdefault(text, len(self.seen) + 1)
        return parse(f"(({text}) + {nth * 0.37}) * {self.factor * nth}")
