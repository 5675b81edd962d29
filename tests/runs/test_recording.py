import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from claimlock.core.errors import InputError
from claimlock.experiments import History, Job, read_log, reject, run_job, run_jobs, sweep

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a POSIX shell")


def test_a_bare_folder_records_code_data_and_settings(lab):
    lab.write("data/train.csv", "x\n1\n")
    lab.append("fit.py", "import os; print(sys.argv[1], os.environ['CLAIMLOCK_CONFIG'])")
    words = "-o results/fit.csv -i data --seed 7 --config rate=0.1 -- python fit.py {seed}"
    (run,) = lab.json("run", *words.split())["runs"]
    assert (lab.code, run["state"], run["exit_code"], run["commit"]) == (0, "admitted", 0, "")
    assert [list(run[part]) for part in ("code", "inputs", "outputs")] == [
        ["fit.py"],
        ["data/train.csv"],
        ["results/fit.csv"],
    ]
    assert (run["job"]["seed"], run["job"]["config"]) == (7, {"rate": "0.1"})
    assert "numpy" in run["packages"]
    assert lab.cli("runs", "results/fit.csv") == 0
    assert '7 {"rate": "0.1"}' in lab.out


def test_the_commit_is_recorded_and_a_new_one_changes_nothing(lab, need):
    need(shutil.which("git"), "git")

    def git(*words):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        return subprocess.check_output(["git", *who, *words], text=True).strip()

    git("init", "-q")
    git("add", "fit.py")
    git("commit", "-qm", "First")
    run = lab.run()
    assert (run.commit, run.uncommitted) == (git("rev-parse", "HEAD"), False)
    git("add", "paper.md")
    git("commit", "-qm", "Second")
    assert lab.state() == "admitted"
    lab.append("fit.py", "# later")
    assert lab.run().uncommitted


@posix
@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("PY fit.py --config=a.yaml --out results/fit.csv --dir results .", "a.yaml fit.py"),
        ("sh|-c|PY fit.py 'my data.csv' > /dev/null; echo lib", "fit.py|my data.csv"),
        ("sh|-c|cd lib && PY util.py && cd .. && PY -m fit", "fit.py lib/util.py"),
        ("PY -m lib.main", "fit.py lib/main.py lib/util.py"),
        ("PY fit.py lib", "fit.py lib/main.py lib/unused.py lib/util.py"),
        ("sh|-c|PY fit.py; date >> old.log", "fit.py"),
    ],
)
def test_files_named_in_the_command_are_its_code(lab, command, code):
    for name in ("a.yaml", "my data.csv", "old.log", "lib/util.py", "lib/unused.py", "results/b"):
        lab.write(name, "")
    lab.write("lib/main.py", "from . import util\nimport fit")

    def split(text):
        return text.split("|" if "|" in text else " ")

    words = tuple(word.replace("PY", sys.executable) for word in split(command))
    run = run_job(lab.project, Job(words, ("results/fit.csv",)))
    assert (run.status, list(run.code)) == ("succeeded", split(code))


@pytest.mark.parametrize(
    ("file", "text", "state"),
    [
        ("fit.py", "# new", "stale"),
        ("helper.py", "# new", "stale"),
        ("lib/a.R", "b", "stale"),
        ("data/a.csv", "b", "stale"),
        ("data/b.csv", "b", "stale"),
        ("results/fit.csv", "model,acc\nours,0.99\n", "stale"),
        ("results/other.csv", "edited", "stale"),
        ("data/a.csv", "a\r\n", "admitted"),
        ("data/.DS_Store", "b", "admitted"),
        ("other.py", "# new", "admitted"),
        ("paper.md", "New", "admitted"),
        ("results/by-hand.csv", "b", "admitted"),
    ],
)
def test_what_makes_a_run_stale(lab, file, text, state):
    for name in ("helper.py", "other.py", "lib/a.R", "data/a.csv"):
        lab.write(name, "" if name.endswith("py") else "a\n")
    lab.append("fit.py", "import helper; Path('results/other.csv').write_text('1')")
    lab.run(outputs=("results/",), code=("lib",), inputs=("data",))
    lab.write(file, text)
    assert lab.state() == state


def test_a_moved_project_and_restored_files_stand_again(lab, tmp_path):
    first = lab.run()
    before = {name: (lab.root / name).read_text() for name in ("fit.py", "results/fit.csv")}
    lab.write("fit.py", before["fit.py"].replace("8937", "9001"))
    lab.run()
    for name, text in before.items():
        lab.write(name, text)
    history = History(shutil.copytree(lab.root, tmp_path / "copy"))
    assert [(run.id, history.standing(run).state) for run in history.current()] == [
        (first.id, "admitted")
    ]


def test_data_that_is_not_here_is_not_checked(lab):
    lab.write("data/a.csv", "a")
    lab.run(inputs=("data",))
    shutil.rmtree("data")
    report = lab.json("check")
    assert (lab.code, [each["file"] for each in report["not_checked"]]) == (0, ["data/a.csv"])


def test_staleness_and_failure_pass_down_a_chain(lab):
    lab.write(
        "sum.py", "import sys; open('results/sum.csv', 'w').write(open(sys.argv[1]).read()[1:])"
    )
    first = lab.run()
    lab.run("sum.py", "results/fit.csv", outputs=("results/sum.csv",))
    assert lab.state("results/sum.csv") == "admitted"
    lab.append("fit.py", "# new")
    assert lab.state("results/sum.csv") == "stale"
    reject(lab.root, first, "holds its result as a literal")
    assert lab.state("results/sum.csv") == "failed"


def test_a_failure_leaves_what_it_did_not_touch(lab):
    lab.run()
    assert lab.run("-c", "raise SystemExit(2)").status == "failed"
    assert lab.run("-c", "pass").status == "partial"
    assert run_job(lab.project, Job(("no-such-program",), ("results/fit.csv",))).exit_code == 127
    assert lab.state() == "admitted"


def test_editing_or_copying_does_not_admit_a_failure(lab):
    lab.append("fit.py", "Path(sys.argv[1]).write_text('1'); sys.exit(1)")
    lab.run("fit.py", "results/undeclared.csv")
    shutil.copy("results/fit.csv", "results/copy.csv")
    lab.append("results/fit.csv", "\n")
    assert {lab.state(f"results/{name}.csv") for name in ("fit", "copy", "undeclared")} == {
        "failed"
    }


def wait_for(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


@posix
@pytest.mark.parametrize("sent", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(
    "call",
    [
        "from claimlock.experiments import Job, run_jobs; run_jobs(project, [Job(words, ('o',))])",
        "from claimlock.typeset.process import run; run(words, project.root, project.root)",
    ],
)
def test_a_kill_leaves_no_program_running_whoever_started_it(lab, sent, call):
    lab.write(
        "fit.py", "import os, time; print(os.getpid(), file=open('pid', 'w')); time.sleep(90)"
    )
    start = f"import signal, sys, pathlib; signal.signal(signal.{sent}, signal.SIG_DFL)"
    start += "; from claimlock.core.project import Project; project = Project(pathlib.Path.cwd())"
    start += f"; words = (sys.executable, 'fit.py'); {call}"
    with subprocess.Popen([sys.executable, "-c", start]) as process:
        wait_for(lambda: (lab.root / "pid").exists() and (lab.root / "pid").read_text())
        process.send_signal(getattr(signal, sent))
    with pytest.raises(ProcessLookupError):
        os.kill(int((lab.root / "pid").read_text()), 0)


@posix
@pytest.mark.parametrize(
    ("sent", "status"),
    [("SIGINT", "interrupted"), ("SIGTERM", "interrupted"), ("SIGKILL", "unfinished")],
)
def test_a_stopped_run_is_not_admitted(lab, sent, status):
    lab.append(
        "fit.py", "import os, time; Path('pid').write_text(str(os.getpid())); time.sleep(90)"
    )
    start = "import signal, sys; signal.signal(2, signal.default_int_handler)"
    start += "; from claimlock.cli.app import main; sys.exit(main())"
    words = ["run", "-o", "results", "--", sys.executable, "fit.py"]
    lab.write("results/by-hand.csv", "a,b\n1,2\n")
    with subprocess.Popen([sys.executable, "-c", start, *words]) as process:
        wait_for(lambda: (lab.root / "pid").exists() and (lab.root / "pid").read_text())
        process.send_signal(getattr(signal, sent))
    child = int((lab.root / "pid").read_text())
    if sent == "SIGKILL":
        os.kill(child, signal.SIGKILL)
    else:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
    assert [run.status for run in History(lab.root).runs] == [status]
    assert (lab.state(), lab.state("results/by-hand.csv")) == ("failed", None)


@posix
def test_a_time_limit_stops_the_whole_group_and_nothing_else(lab):
    os.mkfifo("pipe")
    pipe = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    script = "(trap '' TERM; echo up; exec sleep 90) > pipe & sleep 90"
    with subprocess.Popen(["sleep", "90"]) as bystander:
        run = run_job(lab.project, Job(("sh", "-c", script), ("results/a",), timeout=1))
        assert bystander.poll() is None
        bystander.kill()
    os.set_blocking(pipe, True)
    with os.fdopen(pipe) as stream:
        assert (run.status, stream.read()) == ("timed_out", "up\n")  # its writer has gone


def test_a_sweep_runs_at_once_and_resumes(lab):
    lab.write(
        "meet.py",
        "import os, sys, time\nopen(sys.argv[1], 'w').write(sys.argv[1])\n"
        "while len(os.listdir('results')) < 2: time.sleep(0.01)\n"
        "sys.exit('2-b' in sys.argv[1] and not os.path.exists('mended'))",
    )
    name = "results/{seed}-{kind}.csv"
    job = Job((sys.executable, "meet.py", name), (name,), timeout=60)
    jobs = sweep(job, [1, 2], {"kind": ["a", "b"]})
    first = run_jobs(lab.project, jobs, workers=2)
    assert [run.status for run in first] == ["succeeded"] * 3 + ["failed"]
    lab.write("mended", "")
    second = run_jobs(lab.project, jobs, workers=2)
    assert second[:3] == first[:3]
    assert list(second[3].outputs) == ["results/2-b.csv"]
    assert lab.state("results/2-b.csv") == "admitted"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o results/a.csv --seed 1-3", "same output"),
        ("-o results/a.csv --seed 3-1", "no seed"),
        ("-o results/a.csv --config rate", "name and a value"),
        ("-o results/a.csv --timeout 0", "above 0"),
        ("-o results/a.csv --input missing.csv", "no such file"),
        ("-o ../a.csv", "outside"),
        ("-o .", "cannot be"),
        ("-o .claimlock/ledger", "cannot be"),
    ],
)
def test_bad_usage_runs_nothing(lab, words, message):
    assert lab.cli("run", *words.split(), "--", "python", "fit.py") == 2
    assert message in lab.err
    assert not (lab.root / ".claimlock").exists()


def test_a_run_from_a_subfolder_belongs_to_the_project(lab, monkeypatch):
    lab.write("claimlock.toml", "")
    lab.write("code/fit.py", "open('../results/a.csv', 'w').write('1')")
    monkeypatch.chdir("code")
    assert lab.cli("run", "-o", "../results/a.csv", "--", "python", "fit.py") == 0
    (run,) = History(lab.root).runs
    assert (list(run.code), list(run.outputs)) == (["code/fit.py"], ["results/a.csv"])
    monkeypatch.chdir(lab.root)
    assert lab.cli("reproduce") == 0


def test_a_long_log_keeps_both_ends(lab, monkeypatch):
    monkeypatch.setattr("claimlock.experiments.running.LOG_CHARACTERS", 100)
    log = read_log(lab.root, lab.run("-c", "for n in range(1000): print(n)"))
    assert log.split()[0 :: len(log.split()) - 1] == ["0", "999"]
    assert "left out" in log and len(log) < 300


@pytest.mark.parametrize(
    "change",
    [{"format": 2}, {"status": "fine"}, {"outputs": ["a"]}, {"code": {"a": 1}}, {"job": 1}],
)
def test_a_damaged_or_newer_record_is_refused(lab, change):
    path = lab.root / ".claimlock/runs" / lab.run().id / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError) as caught:
        History(lab.root)
    assert caught.value.file == path


def test_code_or_declared_data_that_changes_during_the_run_makes_it_stale(lab):
    lab.write("data.csv", "a")
    lab.append("fit.py", "open(sys.argv[1], 'a').write(' ')")
    for name in ("fit.py", "data.csv"):
        run = lab.run("fit.py", name, inputs=("data.csv",))
        assert History(lab.root).standing(run).reasons == (f"{name} has changed",)


@pytest.mark.parametrize("program", ["python.exe", "Scripts/python.exe"])
def test_packages_are_found_in_the_layouts_of_windows(tmp_path, program):
    from claimlock.experiments.surroundings import list_packages

    (tmp_path / "Lib/site-packages/numpy-2.1.0.dist-info").mkdir(parents=True)
    assert list_packages(tmp_path / program) == {"numpy": "2.1.0"}
