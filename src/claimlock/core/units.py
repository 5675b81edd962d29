"""Units as papers and result files spell them, reduced to a dimension and a factor."""

import re
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True, slots=True)
class Unit:
    """`factor` times a value in this unit gives the value in the dimension's base unit."""

    symbol: str
    dimension: str
    factor: float


_PREFIXES = {"n": 1e-9, "µ": 1e-6, "μ": 1e-6, "u": 1e-6, "m": 1e-3, "": 1.0, "k": 1e3}
_LARGE = {"M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15}
_SPELLED = {"nano": 1e-9, "micro": 1e-6, "milli": 1e-3, "centi": 1e-2, "": 1.0, "kilo": 1e3}
_SPELLED |= {"mega": 1e6, "giga": 1e9, "tera": 1e12}


@cache
def _table() -> dict[str, tuple[str, float]]:
    table: dict[str, tuple[str, float]] = {}

    def add(dimension: str, factor: float, names: str) -> None:
        table.update(dict.fromkeys(names.split(), (dimension, factor)))

    for symbol in ("s", "m", "g", "L", "l", "mol", "V", "W", "Wh", "J", "Hz", "Pa", "eV"):
        scales = _PREFIXES if symbol in ("s", "m", "g", "L", "l", "mol") else _PREFIXES | _LARGE
        for prefix, factor in scales.items():
            add("L" if symbol == "l" else symbol, factor, prefix + symbol)
    spelled = {"second": "s", "meter": "m", "metre": "m", "gram": "g", "liter": "L", "litre": "L"}
    for name, symbol in (spelled | {"watt": "W", "joule": "J", "volt": "V", "byte": "B"}).items():
        for prefix, factor in _SPELLED.items():
            add(symbol, factor, f"{prefix}{name} {prefix}{name}s")
    for power, letter in enumerate("KMGTP", 1):
        add("B", 1000.0**power, f"{letter}B")
        add("B", 1024.0**power, f"{letter}iB")
    for prefix, factor in {"": 1e6, "k": 1e9, "M": 1e12, "G": 1e15}.items():
        add("g", factor, f"{prefix}t {prefix}tCO2 {prefix}tCO")
    for line in (
        ("B", 1.0, "B"),
        ("B", 1e3, "kB"),
        ("m", 1e-2, "cm"),
        ("L", 0.1, "dL dl"),
        ("g", 1.0, "gCO2"),
        ("g", 1e6, "tonne tonnes"),
        ("s", 1e-3, "msec"),
        ("s", 1.0, "sec secs"),
        ("s", 60.0, "min mins minute minutes"),
        ("s", 3600.0, "h hr hrs hour hours"),
        ("s", 86400.0, "day days"),
        ("s", 604800.0, "week weeks"),
        ("s", 2629800.0, "month months"),
        ("s", 31557600.0, "yr year years"),
        ("%", 0.01, "% percent pct"),
        ("%", 0.001, "‰"),
    ):
        add(*line)
    table.pop("us")  # far more often the word; the micro sign is unambiguous
    return table


@cache
def parse_unit(symbol: str) -> Unit | None:
    """The unit that `symbol` spells, such as `ms`, `hours` or `GiB/s`; None if it is no unit."""
    table = _table()
    top, _, bottom = (part.strip() for part in symbol.partition("/"))
    found = table.get(top) or (table.get(top.lower()) if len(top) > 3 else None)
    if found is None:
        return None
    if not bottom:
        return Unit(symbol, *found)
    dimension, factor = table.get(bottom, (bottom, 1.0))
    return Unit(symbol, f"{found[0]}/{dimension}", found[1] / factor)


@cache
def unit_in_name(name: str) -> Unit | None:
    """The unit that a column or key declares: `latency_ms`, `Time (s)`, `size [GiB]`, `acc %`."""
    if bracketed := re.search(r"[(\[]\s*(?:in\s+)?([^()\[\]]+?)\s*[)\]]\s*\W?$", name):
        return parse_unit(bracketed[1])
    if "%" in name and not re.search(r"\d\s*%", name):
        return parse_unit("%")
    if re.fullmatch(r"(?:\w\.)+\w?", name):  # an abbreviation, such as `n.s.`
        return None
    outer, dot, _ = name.rpartition(".")
    if dot and (inherited := unit_in_name(outer)):  # a nested key, as in `latency_ms.p99`
        return inherited
    *head, last = re.split(r"[_\s.-]+", name.strip())
    if last.lower() in ("pct", "percent", "percentage"):
        return parse_unit("%")
    # A lone letter or `min` ends too many names that carry no unit; a rate is not its divisor.
    if (
        not head
        or head[-1] == "per"
        or (len(head) > 1 and head[-1] in _table() and last in _table())
        or last in ("min", "t", "g", "l", "L", "B", "h", "V", "J")
    ):
        return None
    spellings = {symbol.lower(): symbol for symbol in ("MB", "GB", "kB", "MiB", "GiB", "KiB")}
    spellings |= {"us": "µs", "mw": "MW", "gw": "GW", "kw": "kW", "kwh": "kWh", "mwh": "MWh"}
    return parse_unit(last if last == "KB" else spellings.get(last.lower(), last))
