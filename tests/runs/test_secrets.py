import pytest

from claimlock.experiments import read_log

SECRET = "plum-Tree-42x"
ECHO = "import os; print(sys.argv, dict(os.environ), file=sys.stderr)\n"


@pytest.mark.parametrize(
    "words",
    [
        ["--api-key", SECRET],
        [f"--hf_token={SECRET}"],
        ["--key", SECRET],
        [f"db.password={SECRET}"],
        [f"MY_KEY={SECRET}"],
        [f"fetch --password '{SECRET}' now"],
        ["-u", f"ana:{SECRET}"],
        [f"postgres://ana:{SECRET}@db.example/x"],
        [f"https://example.org/a?access_token={SECRET}&b=1"],
        ["-H", f"Authorization: Bearer {SECRET}"],
        [f'{{"apiKey": "{SECRET}"}}'],
        [f"sk-proj-{SECRET}00000000"],
    ],
)
def test_a_secret_argument_reaches_no_record(lab, words):
    lab.append("fit.py", ECHO + f"assert {SECRET[::-1]!r}[::-1] in str(sys.argv)")
    assert lab.cli("run", "-o", "results/fit.csv", "--", "python", "fit.py", *words) == 0
    assert SECRET not in lab.stored() + lab.out + lab.err


def test_secrets_of_the_environment_and_the_output_reach_no_log(lab, monkeypatch):
    secrets = {
        "SERVICE_KEY": "first-value",
        "PGPASSWORD": "second value",
        "STORE": "q7Zr2mXv9LkP4tYw8NbC3dFh",
        "DATABASE_URL": "mysql://ana:third-value@db.example/x",
    }
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    lab.write(".env", "export OTHER_TOKEN='fourth-value'\n")
    lab.write(
        "key.pem", "-----BEGIN PRIVATE KEY-----\nZmlmdGg=\n-----END PRIVATE KEY-----\nafter\n"
    )
    lab.append(
        "fit.py",
        ECHO + "print(open('.env').read().split(chr(39))[1], open('key.pem').read(), sep='\\n')\n"
        "for letter in os.environ['SERVICE_KEY']: print(letter, end='', flush=True)",
    )
    run = lab.run(config={"api_key": "sixth-value"})
    for value in (*secrets.values(), "third-value", "fourth-value", "ZmlmdGg", "sixth-value"):
        assert value not in lab.stored()
    assert "after" in read_log(lab.root, run)


def test_settings_that_only_sound_secret_stay(lab, monkeypatch):
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "false")
    monkeypatch.setenv("USE_AUTH", "true")
    words = "--max-tokens 4096 --key accuracy --eos-token </s> --tokenizer gpt2-large --pass 1000"
    said = "true false loss/token: 0.123456 tokens=1234567 Basic statistics"
    lab.append("fit.py", f"print({said!r})")
    run = lab.run("fit.py", *words.split())
    assert (" ".join(run.job.command[2:]), read_log(lab.root, run).strip()) == (words, said)


def test_reproducing_takes_the_secret_from_the_environment(lab, monkeypatch):
    lab.append("fit.py", f"assert sys.argv[2] == {SECRET!r}")
    lab.run("fit.py", "--api-key", SECRET)
    assert lab.cli("reproduce") == 2
    assert "variable API_KEY" in lab.err
    monkeypatch.setenv("API_KEY", SECRET)
    assert lab.cli("reproduce") == 0
    assert SECRET not in lab.stored()
