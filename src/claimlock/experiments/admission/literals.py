"""Finds results that a model typed into its code instead of measuring them."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

_NUMERAL = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_DRAWS = "normal gauss normalvariate uniform random rand randn standard_normal randint integers"
# Applied to a typed value, these only disguise it.
_IDLE = frozenset(
    f"""{_DRAWS} round float int abs min max clip get items values zip enumerate dict list tuple
    array mean Random RandomState default_rng""".split()
)
_MODULES = ("np", "numpy", "random", "np.random", "numpy.random", "statistics")
_TELLING = 4  # significant digits; with fewer, one measured value may equal a setting by chance


def typed_values(code: str, results: Mapping[str, Sequence[float]]) -> Iterator[tuple[int, str]]:
    """The line and description of each result whose values stand in the code, in any language.

    `results` has the values of each measured quantity, one for each seed.
    """
    lines: dict[float, int] = {}
    for number, line in enumerate(code.splitlines(), 1):
        for numeral in _NUMERAL.findall(line):
            lines.setdefault(float(numeral), number)
            if "." in numeral:
                lines.setdefault(float(f"{float(numeral) / 100:.12g}"), number)
    for what, values in results.items():
        # Whole numbers are counts, or a perfect score, and all code is full of them.
        typed = [abs(v) for v in values if abs(v) in lines and not float(v).is_integer()]
        telling = [v for v in typed if len(f"{v:.12g}".replace(".", "").lstrip("0")) >= _TELLING]
        if telling or (len(typed) == len(values) > 0):
            value = (telling or typed)[0]
            yield lines[value], f"{what} is {value:g}, which stands as a literal in the code"


def typed_metrics(code: str, metrics: Collection[str]) -> Iterator[tuple[int, str]]:
    """In Python, each metric that comes from literals alone, even with random noise on top."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return
    sources = _sources(tree)
    for node in ast.walk(tree):
        for name, value in _fields(node):
            try:
                if name in metrics and _is_typed(value, sources, frozenset()):
                    yield value.lineno, f"`{name}` is made from literals in the code, not measured"
            except RecursionError:
                continue


def _fields(node: ast.AST) -> Iterator[tuple[object, ast.expr]]:
    """The fields of a row of results, which is a dictionary that names its method."""
    fields: list[tuple[object, ast.expr]] = []
    match node:
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            fields = [(key.value, value) for key, value in pairs if isinstance(key, ast.Constant)]
        case ast.Call(ast.Name("dict"), _, keywords):
            fields = [(each.arg, each.value) for each in keywords]
    yield from fields if "method" in dict(fields) else ()


def _sources(tree: ast.AST) -> dict[str, list[ast.AST]]:
    """Whatever each name may get its value from, in any scope. Doubt counts as computation."""
    sources: dict[str, list[ast.AST]] = defaultdict(list)

    def bind(target: ast.AST, value: ast.AST) -> None:
        for name in (each for each in ast.walk(target) if isinstance(each, ast.Name)):
            sources[name.id].append(value)

    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    bind(target, value if not isinstance(target, ast.Subscript) else node)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                bind(target, value)
            case ast.For(target, value) | ast.comprehension(target, value):
                bind(target, value)
            case ast.AugAssign(target) | ast.Expr(ast.Call(ast.Attribute(target))):
                bind(target, node)
            case ast.Expr(ast.Call(_, arguments)):  # the call may fill them in
                for argument in (each for each in arguments if isinstance(each, ast.Name)):
                    bind(argument, node)
            case ast.FunctionDef(name):
                returns = [each for each in ast.walk(node) if isinstance(each, ast.Return)]
                sources[name] += [each.value or each for each in returns]
            case ast.arg(name) if name not in ("seed", "rng", "method"):
                sources[name].append(node)
    return sources


def _is_typed(node: ast.AST, sources: Mapping[str, list[ast.AST]], open_: frozenset[str]) -> bool:
    def typed(*parts: ast.AST | None) -> bool:
        return all(_is_typed(part, sources, open_) for part in parts if part)

    match node:
        case ast.Constant():
            return True
        case ast.Name(name):
            found = sources.get(name, [])
            is_flag = all(isinstance(f, ast.Constant) and f.value in (0, 1) for f in found)
            if name in open_ or (is_flag and len(found) > 1):
                return False  # it builds on itself, or records which branch was taken
            known = bool(found) or name in ("seed", "rng", "method")
            return known and all(_is_typed(each, sources, open_ | {name}) for each in found)
        case ast.Call(ast.Attribute(owner, name), arguments, keywords) if name in _IDLE:
            sized = len(arguments) > 2 and name != "clip"
            sized |= name in ("random", "rand", "randn", "standard_normal") and bool(arguments)
            sized |= any(each.arg == "size" for each in keywords)
            given = [*arguments, *(each.value for each in keywords)]
            return not sized and typed(None if ast.unparse(owner) in _MODULES else owner, *given)
        case ast.Call(ast.Name(name) as function, arguments, keywords):
            given = [*arguments, *(each.value for each in keywords)]
            return typed(None if name in _IDLE else function, *given)
        case ast.Dict(_, values) | ast.List(values) | ast.Tuple(values):
            return bool(values) and typed(*values)
        case ast.BinOp(left, _, right) | ast.Subscript(left, right):
            return typed(left, right)
        case ast.UnaryOp(_, operand):
            return typed(operand)
        case ast.IfExp(test, body, orelse):
            return typed(body, orelse, test)
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In()], [right]):
            return typed(left, right)
    return False
