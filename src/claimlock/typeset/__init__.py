"""Makes tables, figures and PDFs.

A manuscript is pandoc Markdown: front matter with `title`, `author`, `abstract`, `keywords` and
`bibliography`; `[@key]` citations; `![Caption](figures/x.svg){#fig:x}`, `Table: Caption {#tbl:x}`
and `# Heading {#sec:x}`, referred to as `@fig:x`, `@tbl:x` and `@sec:x` (printed as "Figure 1");
`$maths$`; and `[TBD: ...]`, which is marked on the page. Paths are relative to the manuscript.
"""

from claimlock.typeset.latex import markdown_to_latex
from claimlock.typeset.pdf import Built, build_pdf
from claimlock.typeset.plots import Plot, Series, draw_plot
from claimlock.typeset.process import BuildError
from claimlock.typeset.text import (
    escape_latex,
    escape_markdown,
    front_matter,
    markdown_figure,
    markdown_table,
)

__all__ = [
    "BuildError",
    "Built",
    "Plot",
    "Series",
    "build_pdf",
    "draw_plot",
    "escape_latex",
    "escape_markdown",
    "front_matter",
    "markdown_figure",
    "markdown_table",
    "markdown_to_latex",
]
