import os
import signal
import subprocess

import psutil
import pytest
from support import COMMAND, contents, wait_until

from spacy_mwe_context import MweError, Statistics, build

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("harm", "moment", "message"),
    [
        ("ctrl-c", "text/*/*.npz", ""),
        ("killed parent", "scratch/*/3-grams/0", ""),
        ("killed worker", "scratch/*/2-grams/0", "A worker process was killed"),
    ],
)
def test_a_build_resumes(harm, moment, message, long_corpus, long_stats, tmp_path):
    output = tmp_path / "stats"
    options = ["-o", output, "--n-process", "2", "--memory", "650MB"]
    with subprocess.Popen(
        [*COMMAND, "build", long_corpus, *options],
        stderr=subprocess.PIPE,
        # A shell's background job ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        text=True,
        start_new_session=True,
    ) as parent:
        finished = wait_until(lambda: next(output.glob(moment), None))
        shard = next(output.glob("text/*/*.npz"))
        written = shard.stat().st_mtime_ns
        children = psutil.Process(parent.pid).children(recursive=True)
        workers = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
        assert len(workers) == 2
        if harm == "ctrl-c":
            os.killpg(parent.pid, signal.SIGINT)
        else:
            (parent if harm == "killed parent" else workers[0]).kill()
        remarks = parent.communicate(timeout=60)[1]
    assert parent.returncode != 0
    assert message in remarks
    assert "Traceback" not in remarks
    wait_until(lambda: not any(map(is_alive, children)), seconds=20)
    assert finished.exists()
    with pytest.raises(MweError, match="hasn't finished"):
        Statistics(output)

    resumed = build(long_corpus, output, n_process=1, memory="1GB")
    assert contents(resumed) == contents(long_stats)
    assert shard.stat().st_mtime_ns == written
    assert not list(output.rglob("*.draft"))
