"""Reads a LaTeX manuscript."""

from claimlock.core.spans import Source, Span
from claimlock.manuscript.builder import Builder
from claimlock.manuscript.latex import (
    conditionals,
    data_tables,
    definitions,
    floats,
    includes,
    inline,
    siunitx,
    structure,
    tables,
)
from claimlock.manuscript.latex.engine import Engine
from claimlock.manuscript.latex.tokens import tokenize


def new_engine(builder: Builder) -> Engine:
    commands = {
        **data_tables.COMMANDS,
        **definitions.COMMANDS,
        **floats.COMMANDS,
        **includes.COMMANDS,
        **inline.COMMANDS,
        **siunitx.COMMANDS,
        **structure.COMMANDS,
        **tables.COMMANDS,
    }
    declarations = {
        **conditionals.DECLARATIONS,
        **data_tables.DECLARATIONS,
        **definitions.DECLARATIONS,
        **includes.DECLARATIONS,
        **structure.DECLARATIONS,
    }
    return Engine(builder, commands, declarations)


def read(source: Source, builder: Builder) -> None:
    engine = new_engine(builder)
    engine.group(tokenize(source))
    engine.flush()
    if engine.preamble:
        builder.skip(
            Span(source, 0, 0),
            "the document has no \\begin{document}, so none of it was read",
            "name the main file",
        )
    engine.finished = engine.preamble = False
    for short, long in list(engine.memory.terms.values()):
        if long:
            builder.paper.abbreviations[engine.capture(short).plain] = engine.capture(long).plain
