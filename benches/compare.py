#!/usr/bin/env python3
"""compare.py SPRK|- [WORKLOAD.sprk...]: times sprk beside a warm spark-shell, DuckDB and Polars, in one run.

A workload defines `def work(): String`. Every engine gets two threads and calls it five times; its
best time counts, and all must return the same text. Spark starts afresh for each workload, since one
can slow the next fivefold; the default set, core/, takes about ten minutes.
`-` leaves sprk out. DuckDB and Polars join in where they are installed (pip install duckdb polars)
and can express the workload.
"""
import itertools
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = Path(tempfile.gettempdir(), "sprk-bench")
RUNS = 5
Timing = tuple[float, str]
sys.dont_write_bytecode = True
os.environ["POLARS_MAX_THREADS"] = "2"


def make_data() -> None:
    if (HOME / "data/done").exists():
        return
    (HOME / "data").mkdir(parents=True, exist_ok=True)
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(2, 9))) for _ in range(200_000)]
    zipf = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    with open(HOME / "data/words.txt", "w") as text:
        while text.tell() < 100_000_000:
            text.writelines(" ".join(rng.choices(words, cum_weights=zipf, k=12)) + "\n" for _ in range(10_000))
    with open(HOME / "data/hits.csv", "w") as hits:
        for row in range(3_000_000):
            start = f"user{rng.randrange(100_000)},/Docs/{words[rng.randrange(5000)]}"
            hits.write(f"{start}\n" if row % 50 == 49 else f"{start},{rng.choice((200, 200, 200, 404))},{rng.randrange(50_000)}\n")
    (HOME / "data/done").touch()


def timed_script(workload: Path, runs: int = RUNS) -> str:
    return workload.read_text() + (
        f'for (_ <- 1 to {runs}) {{ val t = System.nanoTime(); val r = work(); '
        f'println(s"BENCH {workload.stem} ${{System.nanoTime() - t}} $r") }}\n')


def best(output: str, name: str) -> Timing | None:
    return min(((int(ns) / 1e9, text) for ns, text in re.findall(rf"BENCH {name} (\d+) (.*)", output)), default=None)


def run_spark(workload: Path) -> str:
    shell = (f'source "{HERE.parent}/tests/spark/env" && spark-shell --master "local[2]" --driver-memory 8g '
             "--conf spark.ui.enabled=false --conf spark.ui.showConsoleProgress=false "
             "--conf spark.serializer=org.apache.spark.serializer.KryoSerializer")
    script = timed_script(workload)
    return subprocess.run(["bash", "-c", shell], input=script, text=True, capture_output=True, check=False).stdout


def run_sprk(sprk: str, workload: Path) -> str:
    Path("timed.sprk").write_text(timed_script(workload))
    command = [sprk, "run", "--master", "local[2]", "timed.sprk"]
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, check=False).stdout


def run_columnar(name: str) -> dict[str, Timing]:
    try:
        import columnar
    except ImportError:
        return {}

    def once(query: Callable[[], str]) -> Timing:
        start = time.perf_counter()
        text = query()
        return time.perf_counter() - start, text

    return {engine: min(once(query) for _ in range(RUNS)) for engine, query in columnar.engines(name).items()}


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sprk = None if sys.argv[1] == "-" else str(Path(shutil.which(sys.argv[1]) or sys.argv[1]).resolve())
    workloads = [Path(arg).resolve() for arg in sys.argv[2:]] or sorted(HERE.glob("core/*.sprk"))
    make_data()
    os.chdir(HOME)
    ratios, columnar_ratios, wrong = [], [], []
    engines = ("spark", "duckdb", "polars", "sprk")
    print(f"{'seconds':20}" + "".join(f"{engine:>9}" for engine in engines) + "  spark/sprk  columnar/sprk")
    for workload in workloads:
        name = workload.stem
        columnar = run_columnar(name)
        rdds = {"spark": best(run_spark(workload), name)}
        if sprk:
            rdds["sprk"] = best(run_sprk(sprk, workload), name)
        row = {engine: timing for engine, timing in rdds.items() if timing} | columnar
        line = f"{name:20}" + "".join(f"{row[e][0]:9.4f}" if e in row else f"{'-':>9}" for e in engines)
        if None in rdds.values() or len({text for _, text in row.values()}) > 1:
            wrong.append(name)
            line += f"  RESULTS DIFFER {row}"
        elif sprk:
            ratios.append(row["spark"][0] / row["sprk"][0])
            line += f"{ratios[-1]:12.1f}"
            if columnar:
                columnar_ratios.append(min(columnar.values())[0] / row["sprk"][0])
                line += f"{columnar_ratios[-1]:15.2f}"
        print(line, flush=True)
    shutil.rmtree("out", ignore_errors=True)
    if wrong:
        print("missing or different results:", *wrong)
        return 1
    for peer, leads in (("spark", ratios), ("columnar", columnar_ratios)):
        if leads:
            print(f"{peer}/sprk: geometric mean {statistics.geometric_mean(leads):.2f}, lowest {min(leads):.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
