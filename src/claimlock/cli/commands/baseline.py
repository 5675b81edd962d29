"""`claimlock baseline`"""

from claimlock.cli.options import EvidencePaths, Manuscripts
from claimlock.cli.terminal import clean, count, say
from claimlock.core.files import shown


def command(manuscripts: Manuscripts = None, evidence: EvidencePaths = None) -> None:
    """Accept today's findings, so that check fails only on new ones."""
    from claimlock.operations.baseline import baseline_path, write_baseline
    from claimlock.operations.check import check

    report = check(manuscripts or (), evidence or (), baseline=False)
    known = count(write_baseline(report), "finding")
    path = clean(shown(baseline_path(report.inputs.project.root)))
    say(f"{path} now holds {known}. Commit it; `claimlock check --no-baseline` still shows them.")
