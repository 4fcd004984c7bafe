#!/usr/bin/env python3
"""scale.py SPRK [WORKLOAD.sprk...]: times sprk against itself, to find costs that grow faster than the job.

Each workload runs at a hundredth of its size, at its size and at ten times that; on one thread; and typed at the prompt.
Its size is that of the files in data/, and of each range of 100,000 or more that it parallelizes. The default is all workloads.
"""
import itertools
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from compare import HERE, HOME, best, make_data, timed_script

RUNS = 2


def folder_for(factor: float) -> Path:
    """A working folder whose data is that many times as large."""
    folder = HOME / f"times-{factor}"
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for name in ("words.txt", "hits.csv"):
        if not (folder / "data" / name).exists():
            with open(folder / "data" / name, "w") as file:
                for _ in range(math.ceil(factor)):
                    with open(HOME / "data" / name) as whole:
                        file.writelines(itertools.islice(whole, 0, None, math.ceil(1 / factor)))
    return folder


def measure(sprk: Path, workload: Path, factor: float = 1, threads: int = 2, typed: bool = False) -> tuple[float, int]:
    """The best time in seconds, and the peak memory in MB."""
    script = timed_script(workload, RUNS)
    script = re.sub(r"(parallelize\(\d \w+ )(\d{6,})", lambda size: size[1] + str(int(int(size[2]) * factor)), script)
    folder = folder_for(factor)
    (folder / "timed.sprk").write_text(script)
    command = [str(sprk), *([] if typed else ["run", "timed.sprk"]), "--master", f"local[{threads}]"]
    with (
        open(folder / "timed.sprk") as source,
        subprocess.Popen(command, cwd=folder, stdin=source, stdout=subprocess.PIPE, text=True) as process,
    ):
        timing = best(process.stdout.read() if process.stdout else "", workload.stem)
        peak = os.wait4(process.pid, 0)[2].ru_maxrss
    shutil.rmtree(folder / "out", ignore_errors=True)
    if timing is None:
        sys.exit(f"{workload.stem} failed at {factor} times its size")
    return timing[0], peak >> (20 if sys.platform == "darwin" else 10)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sprk = Path(sys.argv[1]).resolve()
    make_data()
    print(f"{'':20}  small ms   seconds     MB  x10 time  x10 memory  1 thread  prompt")
    rows = []
    for workload in [Path(arg) for arg in sys.argv[2:]] or sorted(HERE.glob("*/*.sprk")):
        (seconds, peak), (large, large_peak) = measure(sprk, workload), measure(sprk, workload, factor=10)
        small, _ = measure(sprk, workload, factor=0.01)
        alone, typed = measure(sprk, workload, threads=1)[0], measure(sprk, workload, typed=True)[0]
        rows.append((large / seconds, large_peak / peak, alone / seconds, typed / seconds))
        ratios = "".join(f"{ratio:10.2f}" for ratio in rows[-1])
        print(f"{workload.stem:20}{small * 1000:10.1f}{seconds:10.3f}{peak:7}{ratios}", flush=True)
    print(f"{'median':47}" + "".join(f"{statistics.median(column):10.2f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
