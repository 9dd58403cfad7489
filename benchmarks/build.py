"""Time, memory and disk of `mwe-context build`, beside gensim and NLTK on the same files.

python benchmarks/build.py CORPUS
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import typer
from peers import documents

PEERS = Path(__file__).with_name("peers.py")
MEMORY = "2GB"
SAMPLE_SECONDS = 0.1
SAMPLES_PER_DISK_SAMPLE = 20


def disk_bytes(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total


def measure(title: str, arguments: list, output: Path) -> float:
    """Prints a row for the whole process tree, and returns its wall time."""
    before, start = os.times(), time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, *map(str, arguments)], **quiet)
    memory = disk = samples = 0
    tokenised = None
    while process.poll() is None:
        with suppress(psutil.Error):
            tree = [process, *process.children(recursive=True)]
            memory = max(memory, sum(member.memory_info().rss for member in tree))
        if not tokenised and (output / "scratch/plan.json").exists():
            tokenised = time.perf_counter() - start
        if (samples := samples + 1) % SAMPLES_PER_DISK_SAMPLE == 0:
            disk = max(disk, disk_bytes(output))
        time.sleep(SAMPLE_SECONDS)
    wall, after = time.perf_counter() - start, os.times()
    if process.returncode:
        sys.exit(f"{title} failed.")
    cpu = sum(after[2:4]) - sum(before[2:4])
    row = f"{title}: wall {wall:.1f} s, CPU {cpu:.1f} s, memory {memory / 2**20:,.0f} MB"
    if tokenised:
        kept = disk_bytes(output)
        row += f", tokenised after {tokenised:.1f} s"
        row += f", disk {disk / 2**20:,.0f} MB at most and {kept / 2**20:,.0f} MB kept"
    print(row, flush=True)
    shutil.rmtree(output, ignore_errors=True)
    return wall


def main(corpus: Path, with_peers: bool = True) -> None:
    with tempfile.TemporaryDirectory() as folder:
        single, tenth, output = (Path(folder, n) for n in ("all.jsonl", "tenth.jsonl", "stats"))
        with single.open("w") as whole, tenth.open("w") as part:
            for number, text in enumerate(documents([corpus])):
                for file in (whole, part) if number % 10 == 0 else (whole,):
                    print(json.dumps({"text": text}), file=file)

        def ours(title: str, source: Path, processes: int) -> float:
            options = ["--output", output, "--n-process", processes, "--memory", MEMORY]
            command = ["-m", "spacy_mwe_context", "build", source, *options]
            return measure(f"build, {title}, {processes} process(es)", command, output)

        two, single_two = ours("all", corpus, 2), ours("one file", single, 2)
        small, one = ours("a tenth", tenth, 2), ours("one file", single, 1)
        ratios = {
            "two processes to one": one / two,
            "the same, in one file": one / single_two,
            "all to a tenth": single_two / small,
        }
        if with_peers:
            measure("spaCy's tokenizer alone, a tenth", [PEERS, "tokenizer", tenth], output)
            ratios["to NLTK"] = measure("NLTK, a tenth", [PEERS, "nltk", tenth], output) / small
            ratios["to gensim"] = measure("gensim, all", [PEERS, "gensim", corpus], output) / two
    print(*(f"{name}: {ratio:.2f}" for name, ratio in ratios.items()), sep="\n")


if __name__ == "__main__":
    typer.run(main)
