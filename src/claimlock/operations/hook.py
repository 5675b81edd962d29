"""Tells an assistant what `check` finds after it has edited a manuscript."""

from pathlib import Path

from claimlock.core.errors import ClaimlockError
from claimlock.core.findings import Finding
from claimlock.core.project import Project, find_project
from claimlock.manuscript.locate import SUFFIXES

SHOWN = 8


def after_edit(file: Path, folder: Path, written: str = "") -> str:
    """Nothing if all is well, or if `file` is no part of a paper. `written` is the new text.

    A plugin's hook sees every edit in every `folder`, so one that is no project needs `results/`.
    """
    file = (folder / file).resolve()
    if file.suffix.lower() not in (*SUFFIXES, ".bib") or not file.is_file():
        return ""
    from claimlock.operations import digest
    from claimlock.operations.check import check
    from claimlock.operations.inputs import NoManuscript

    try:
        project = find_project(file.parent)
        if project is None and not (folder / "results").is_dir():
            return ""
        report = check(project=project or Project(folder))
    except NoManuscript:
        return ""
    except ClaimlockError as error:
        is_near = error.file and (file.suffix != ".md" or error.file.resolve() == file)
        is_near = is_near or file.parent.name == "paper"
        return f"Claimlock could not check the paper: {digest.error_line(error)}" if is_near else ""
    parts = [source.path for paper in report.papers for source in paper.sources]
    parts += [path for paper in report.papers for path in paper.bibliographies]
    faults = [each for each in report.findings if each.severity != "note"]
    if file not in map(Path.resolve, parts) or not (faults or report.lacks_evidence):
        return ""

    def is_elsewhere(finding: Finding) -> bool:
        span = finding.span
        line = span.source.line_text(span.line).strip()
        is_new = bool(written.strip()) and (line in written or written.strip() in line)
        return not (is_new and span.source.path.resolve() == file)

    ordered = sorted(digest.worst_first(faults), key=is_elsewhere)
    lines = [*map(digest.finding_line, ordered), *digest.not_checked_lines(report.not_checked)]
    more = [f"`claimlock check --all` lists {len(lines) - SHOWN} more."] * (len(lines) > SHOWN)
    head = f"Claimlock checked the paper after this edit. {digest.check_summary(report)}"
    advice = "Mend what your edit caused, in the text. Never change a result to fit it."
    return "\n".join([head, *lines[:SHOWN], *more, advice])
