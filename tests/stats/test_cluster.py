import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from support import COMMAND, contents, wait_until

from spacy_mwe_context import MweError, Statistics, build

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture
def cluster(tmp_path):
    """The address of a real scheduler on loopback, and its two worker processes."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
            options = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen([*command, *options], cwd=tmp_path)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        record = tmp_path / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", record)
        wait_until(lambda: record.exists() and record.read_text().rstrip().endswith("}"))
        address = json.loads(record.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_cluster_gives_the_local_result(cluster, long_corpus, long_stats, tmp_path, monkeypatch):
    address, workers = cluster
    monkeypatch.chdir(long_corpus.parent)
    whole = build(long_corpus.name, tmp_path / "whole", scheduler=address, memory="520MB")
    assert contents(whole) == contents(long_stats)

    output = tmp_path / "harmed"
    options = ["-o", output, "--scheduler", address, "--memory", "520MB"]
    with subprocess.Popen([*COMMAND, "build", long_corpus, *options]) as client:
        wait_until(lambda: any(output.glob("scratch/*/2-grams/.*.draft")))
        workers[0].kill()
        assert not (output / "meta.json").exists()
        assert client.wait(timeout=240) == 0
    assert contents(Statistics(output)) == contents(long_stats)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MweError, match=r"\[dask\]"):
        build(__file__, tmp_path / "stats", scheduler="tcp://127.0.0.1:1")
