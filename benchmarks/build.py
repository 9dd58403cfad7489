"""Time, memory and disk of `mwe-context build`, beside gensim and NLTK on the same files.

python benchmarks/build.py CORPUS              # beside gensim; CORPUS is a folder or one file
python benchmarks/build.py CORPUS --scaling    # also by processes and size, and beside NLTK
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


def measure_build(title: str, source: Path, processes: int, output: Path) -> float:
    options = ["--output", output, "--n-process", processes, "--memory", MEMORY]
    command = ["-m", "spacy_mwe_context", "build", source, *options]
    return measure(f"build, {title}, {processes} process(es)", command, output)


def scaling_ratios(corpus: Path, output: Path) -> dict[str, float]:
    single, tenth = output.with_name("all.jsonl"), output.with_name("tenth.jsonl")
    with single.open("w") as whole, tenth.open("w") as part:
        for number, text in enumerate(documents([corpus])):
            for file in (whole, part) if number % 10 == 0 else (whole,):
                print(json.dumps({"text": text}), file=file)
    two, one = (measure_build("one file", single, processes, output) for processes in (2, 1))
    small = measure_build("a tenth", tenth, 2, output)
    measure("spaCy's tokenizer alone, a tenth", [PEERS, "tokenizer", tenth], output)
    return {
        "two processes to one, in one file": one / two,
        "all to a tenth": two / small,
        "to NLTK": measure("NLTK, a tenth", [PEERS, "nltk", tenth], output) / small,
    }


def main(corpus: Path, with_peers: bool = True, scaling: bool = False) -> None:
    ratios = {}
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "stats")
        ours = measure_build("all", corpus, 2, output)
        if with_peers:
            ratios["to gensim"] = measure("gensim, all", [PEERS, "gensim", corpus], output) / ours
        if scaling:
            ratios |= scaling_ratios(corpus, output)
    print(*(f"{name}: {ratio:.2f}" for name, ratio in ratios.items()), sep="\n")


if __name__ == "__main__":
    typer.run(main)
