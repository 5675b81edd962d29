"""Against a real Slurm of one node, which lives in network and process namespaces of its own."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from claimlock.experiments import History

CONFIGURATION = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={0}/munge.socket
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=short Nodes=localhost Default=YES State=UP
"""
# Slurm resolves names only once the machine has an address other than 127.0.0.1.
SESSION = """cluster=$1; shift
ip link set lo up && ip addr add 127.0.0.2/8 dev lo && hostname localhost || exit 1
mungekey -c -k $cluster/key
munged -F -f -S $cluster/munge.socket --key-file $cluster/key --pid-file $cluster/munge.pid \\
  --seed-file $cluster/seed > $cluster/munge.log 2>&1 &
until [ -S $cluster/munge.socket ]; do sleep 0.1; done
slurmctld -D > $cluster/slurmctld.log 2>&1 &
slurmd -D -N localhost > $cluster/slurmd.log 2>&1 &
until [ "$(sinfo -h -o %T)" = idle ]; do sleep 0.2; done
"$@" > sweep.json
echo $? > code
printf '[slurm]\\npartition = "absent"\\n' > claimlock.toml
"$@" 2> refused.txt
"""
SCRIPT = """import os, subprocess, sys, time
seed = os.environ["CLAIMLOCK_SEED"]
open(f"results/{seed}.csv", "w").write(f"seed,acc\\n{seed},0.9\\n")
print(sys.argv)
if seed == "4":
    subprocess.run(["scancel", "{SLURM_ARRAY_JOB_ID}_{SLURM_ARRAY_TASK_ID}".format(**os.environ)])
    time.sleep(90)
sys.exit(seed == "3")
"""


def test_a_sweep_on_slurm(lab, need):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    programs = ("slurmctld", "slurmd", "sbatch", "munged", "unshare", "ip")
    need(all(shutil.which(each, path=path) for each in programs), "Slurm, munge and iproute2")
    need(importlib.util.find_spec("submitit"), "submitit")
    need(os.geteuid() == 0, "root, to start Slurm")
    lab.write("fit.py", SCRIPT)
    words = "-m claimlock run --slurm --format json --seed 1-4 -o results/{seed}.csv --"
    command = [sys.executable, *words.split(), sys.executable, "fit.py", "--token", "plum-tree"]
    with tempfile.TemporaryDirectory() as cluster:  # a socket's path must be short
        Path(cluster, "slurm.conf").write_text(CONFIGURATION.format(cluster))
        apart = "unshare --net --uts --pid --fork --kill-child --mount-proc".split()
        subprocess.run(
            [*apart, "sh", "-c", SESSION, "sh", cluster, *command],
            env=os.environ | {"PATH": path, "SLURM_CONF": f"{cluster}/slurm.conf"},
            timeout=240,
        )
    runs = json.loads(Path("sweep.json").read_text())["runs"]
    assert [run["state"] for run in runs] == ["admitted", "admitted", "failed", "failed"]
    assert len({run["environment"]["SLURM_JOB_ID"] for run in runs}) == 4
    assert Path("code").read_text() == "1\n"
    assert [lab.state(f"results/{seed}.csv") for seed in (2, 3, 4)] == [
        "admitted",
        "failed",
        "failed",
    ]
    assert "Slurm refused" in Path("refused.txt").read_text()
    assert len(History(lab.root).runs) == 4
    assert "plum-tree" not in lab.stored()
