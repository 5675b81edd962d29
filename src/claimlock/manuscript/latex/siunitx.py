"""Numbers and units as siunitx, versions 2 and 3, prints them."""

import re

from claimlock.manuscript.latex.definitions import each
from claimlock.manuscript.latex.engine import Command, Engine
from claimlock.manuscript.latex.symbols import SYMBOLS, pairs
from claimlock.manuscript.latex.tokens import Token, spelled
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import Text

_PREFIXES = pairs(
    """femto f pico p nano n micro µ milli m centi c deci d hecto h kilo k mega M giga G tera T
    peta P kibi Ki mebi Mi gibi Gi tebi Ti"""
)
_UNITS = pairs(
    """second s minute min hour h day d metre m meter m gram g kilogram kg tonne t litre L liter L
    kelvin K mole mol ampere A candela cd hertz Hz newton N pascal Pa joule J watt W volt V ohm Ω
    coulomb C farad F siemens S tesla T henry H lumen lm lux lx becquerel Bq gray Gy sievert Sv
    electronvolt eV dalton Da decibel dB bel B byte B bit bit percent % degree ° degreeCelsius °C
    radian rad hectare ha angstrom Å squared ^2 cubed ^3 per / us µs um µm ug µg uL µL"""
)
_PARTS = re.compile(
    r"(?P<pm>\+-)|(?P<comma>(?<=\d),(?!\d{3}(?!\d))|(?<=\b0),)|(?P<gap>(?<=\d) (?=\d{3}))"
    r"|(?<=\d) ?\((?P<uncertainty>\d+(?:\.\d+)?)\)|(?P<power>(?<![\d.])e(?=[-+]?\d))"
)


def write_number(text: Text, out: Run) -> None:
    """Spell out siunitx's shorthands: `1.23(4)`, `1.2 +- 0.1`, `1,5` and `e3`."""
    at = 0
    # The exponent of `1.2(3)e4` is that of the uncertainty too.
    shared = re.search(r"(?:\d\)|(?:±|\+-) ?[\d.]+) ?(e)[-+]?\d+$", text.plain)
    if shared:
        out.mark("(", text.span(0, 1))
        write_number(text.slice(0, len(text.plain[: shared.start(1)].rstrip())), out)
        out.mark(")×10^", text.span(*shared.span(1)))
        out.append(text.slice(shared.end(1), len(text.plain)))
        return
    for part in _PARTS.finditer(text.plain):
        out.append(text.slice(at, part.start()))
        at = part.end()
        if digits := part["uncertainty"]:
            decimals = re.search(r"[.,](\d+)$", text.plain[: part.start()])
            out.mark(" ± ", text.span(part.start(), part.start() + 1))
            if decimals and "." not in digits:
                padded = digits.rjust(len(decimals[1]) + 1, "0")
                digits = f"{padded[: -len(decimals[1])]}.{padded[-len(decimals[1]) :]}"
            span = text.span(*part.span("uncertainty"))
            out.put(digits, span.source, span.start, span.end, text.piece_at(part.start()).macro)
        else:
            plain = {"pm": "±", "comma": ".", "gap": ",", "power": "10^"}[part.lastgroup or ""]
            span = text.span(*part.span())
            out.put(plain, span.source, span.start, span.end, text.piece_at(part.start()).macro)
    out.append(text.slice(at, len(text.plain)))


def _number(engine: Engine, tokens: list[Token]) -> None:
    start = engine.out.length
    write_number(engine.capture(tokens, maths=True).text(), engine.out)
    if engine.bold:
        engine.out.bold.append((start, engine.out.length))


def _unit(engine: Engine, tokens: list[Token]) -> str:
    plain, power, joined = "", "", True
    for token in engine.expanded(tokens):
        name = token.text[1:]
        if token.kind != "command":
            plain += token.text.replace("~", " ").replace("_", "").replace("$", "")
        elif name in ("square", "cubic"):
            power = "^2" if name == "square" else "^3"
        elif name in _PREFIXES:
            plain += ("" if joined or plain[-1:] in ("k", "M", "G", "T") else " ") + _PREFIXES[name]
            joined = True
        elif not name.startswith(("text", "math")) or name in SYMBOLS:
            symbol = _UNITS.get(name) or SYMBOLS.get(name) or name.strip(",")
            glued = joined or symbol[:1] in "/^" or (symbol == "h" and plain.endswith("W"))
            plain += ("" if glued else " ") + symbol + power
            power, joined = "", symbol == "/"
    return " ".join(plain.split())


def _quantity(engine: Engine, token: Token) -> None:
    name = token.text[1:]
    engine.optional()
    numbers = [engine.argument()]
    if name.endswith("range"):
        numbers.append(engine.argument())
    if name == "SI":
        engine.group(engine.optional() or [])
    unit = _unit(engine, engine.argument()) if name.startswith(("SI", "qty")) else ""
    if name.endswith("list"):
        numbers = [
            [typed._replace(text=item[0], start=typed.start + item.start())]
            for typed in engine.expanded(numbers[0])
            for item in re.finditer(r"[^;]+", typed.text)
        ]
    for index, number in enumerate(numbers):
        if index:
            engine.put("–" if name.endswith("range") else ", ", token)
        _number(engine, number)
    unit = "°" if name == "ang" else unit
    engine.put(unit if unit in ("", "%", "°") else f" {unit}", token)


def _bare_unit(engine: Engine, token: Token) -> None:
    value = engine.optional()
    if token.text == "\\unit" and re.fullmatch(r"[-\d.,]+", spelled(value)):
        _number(engine, value or [])  # the older units package
    unit = _unit(engine, engine.argument())
    engine.put(f" {unit}" if engine.out.last.isdigit() and unit != "%" else unit, token)


COMMANDS: dict[str, Command] = {
    **each(
        """num tablenum numprint np ang SI qty numrange SIrange qtyrange numlist SIlist qtylist
        numproduct qtyproduct""",
        _quantity,
    ),
    **each("si unit", _bare_unit),
}
