"""Plans the experiments, runs them and labels the claims, without writing the paper."""

from collections.abc import Callable

from claimlock import ledger
from claimlock.agents.scientist import planning, proposal
from claimlock.agents.scientist.briefing import grown_brief
from claimlock.agents.scientist.rounds import investigate
from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.brief import Brief, read_brief
from claimlock.core.errors import InputError, WaitingError
from claimlock.core.project import Project
from claimlock.experiments.admission import Admission, admit_claims
from claimlock.experiments.plan import PLAN, Plan, read_plan, write_plan
from claimlock.experiments.plan_history import record_plan
from claimlock.ledger.store import require_sound
from claimlock.literature.bibliography import read_bibliography
from claimlock.literature.search.scope import own_bibliographies
from claimlock.tasks import NONE, Runner, open_runner


def experiment(
    project: Project,
    runner: Runner | None = None,
    *,
    run: bool = True,
    commands: bool = True,
    on_stage: Callable[[str], None] = lambda stage: None,
) -> Admission:
    """Without `run` it records the plan, and labels the claims by what has been run so far.

    Without `commands` it runs only a model's code, which is sandboxed.
    """
    runner = runner or open_runner(project)
    require_sound(ledger.read(project.root))
    plan = read_plan(project.root)
    if plan is None:
        brief = _grow_idea(project, read_brief(project.root / "brief.md"), runner, on_stage)
        if (plan := _derive_plan(project, brief, runner, on_stage)) is None:
            write_plan(project.root, planning.outline_plan(brief))
            raise WaitingError(
                "the brief's claims are listed, and have no experiments or criteria yet",
                file=project.root / PLAN,
                help="add them there, or delete the file and pass --model to have them derived",
            )
    if run:
        return investigate(project, plan, runner, on_stage, commands=commands)
    record_plan(project.root, plan)
    return admit_claims(project, plan)


def before_writing(
    project: Project,
    materials: Materials,
    runner: Runner,
    on_stage: Callable[[str], None],
    at_scope: Callable[[], None],
) -> bool:
    """The part of `write`. It runs only a model's code, which is sandboxed, and no command.

    `at_scope` is called once an idea has become a proposal, before anything is planned or run.
    False if there was nothing to do.
    """
    plan = materials.admission.plan if materials.admission else None
    path = project.root / "brief.md"
    if plan is None:
        is_open = materials.route == "proposal" and proposal.is_idea(read_brief(path))
        if not is_open or runner.answerer.name == NONE.name:
            return False
        if _grow_idea(project, read_brief(path), runner, on_stage).path == path:
            return False
        at_scope()
        plan = _derive_plan(project, grown_brief(project, read_brief(path)), runner, on_stage)
    if plan:
        investigate(project, plan, runner, on_stage, commands=False)
    return True


def _grow_idea(project: Project, brief: Brief, runner: Runner, say: Callable[[str], None]) -> Brief:
    path = project.root / proposal.PROPOSAL
    if path.is_symlink():
        raise InputError("the proposal is a link", file=path, help="remove the link")
    if proposal.is_idea(brief) and not path.exists() and runner.answerer.name != NONE.name:
        say("Growing the idea into a proposal")
        sources = read_bibliography(own_bibliographies(project))
        say(f"  {proposal.propose(project, brief, sources, runner)}")
    return grown_brief(project, brief)


def _derive_plan(
    project: Project, brief: Brief, runner: Runner, say: Callable[[str], None]
) -> Plan | None:
    say("Planning the experiments")
    plan = planning.derive_plan(project, brief, runner)
    if isinstance(plan, str):
        say(f"  no plan was derived: {plan}")
        return None
    record_plan(project.root, plan, runner.answerer.name)
    write_plan(project.root, plan)
    return plan
