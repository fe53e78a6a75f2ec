"""Takes the measurements. Each goes into a file of its own, and is not taken again if that exists."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from analysis import BUDGETS_MS

STUDY = Path(__file__).resolve().parent.parent

# The files in designs/ that make up each design. What all six share (rules.hpp) is not counted.
RECORD_LIST = ["record.hpp", "record_list.cpp"]
CELL_GRID = ["cell_grid.hpp", "cell_grid.cpp", *RECORD_LIST]
SOURCES = {
    "I1": ["i1_relationships.cpp", "relationships.hpp"],
    "I2": ["i2_non_fragmenting.cpp", "relationships.hpp"],
    "I3": ["i3_record_entity.cpp", "record.hpp"],
    "I4": ["i4_record_list.cpp", *RECORD_LIST],
    "I5": ["i5_per_cell.cpp", *CELL_GRID],
    "I6": ["i6_per_entity.cpp", *CELL_GRID],
}

WARM_FRAMES = 5
TIMED_FRAMES = 15
CACHE_BODIES = 3000


class StudyError(Exception):
    pass


def run(*command):
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise StudyError(f"{shlex.join(words)} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def write_atomically(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def kept(path, label, measure):
    """What measure() returned, now or in an earlier run. None is not kept."""
    if path.exists():
        return json.loads(path.read_text(encoding="utf-8"))
    print(label, flush=True)
    value = measure()
    if value is not None:
        write_atomically(path, json.dumps(value, indent=1) + "\n")
    return value


def grow(program, design, seed, budget, path):
    write_atomically(
        path, run(program, "grow", design, "--seed", seed, "--budget", BUDGETS_MS[budget])
    )


def frames_of(path):
    try:
        rows = rows_of(path.read_text(encoding="utf-8"))
        frames = [(float(row["physics_cpu_ms"]), int(row["entities"])) for row in rows]
    except (KeyError, TypeError, ValueError):
        frames = []
    if not frames:
        raise StudyError(f"{path} is not a log of frames; delete it to measure it again")
    return frames


def arena_time(program, case, bodies, seed):
    """The median physics time, by the clock on the wall, since threads count here."""
    frames = WARM_FRAMES + TIMED_FRAMES
    rows = rows_of(
        run(program, "arena", *case, "--bodies", bodies, "--seed", seed, "--frames", frames)
    )
    return statistics.median(float(row["physics_ms"]) for row in rows[WARM_FRAMES:])


def arena_capacity(program, case, seed):
    """The most bodies that were seen to fit 16 ms, found to within 5%. 0 if not even 100 did."""
    fits, too_many, bodies = 0, None, 10_000
    while bodies >= 100:
        time = arena_time(program, case, bodies, seed)
        if time <= 16:
            fits = bodies
        else:
            too_many = bodies
        if fits >= 2_000_000 or (too_many and too_many <= fits * 1.05):
            break
        # In proportion, but always some way into what is still open.
        guess = max(bodies * 16 / time, fits * 1.04)
        bodies = round(min(guess, too_many / 1.04 if too_many else 2_000_000))
    return fits


def cache_misses(program, design):
    """L1 data loads and misses of one frame, with the same bodies spread over the study's view."""
    area = round(1920 * 1080 / CACHE_BODIES)
    arena = [program, "arena", design, "--bodies", CACHE_BODIES, "--area", area, "--frames"]
    last = rows_of(run(*arena, 3))[-1]
    if last["l1_loads"]:
        loads, misses = int(last["l1_loads"]), int(last["l1_misses"])
        return {"source": "hardware counters", "loads": loads, "misses": misses}
    if not shutil.which("valgrind"):
        return None

    def simulate(frames):
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "counts"
            run("valgrind", "--tool=cachegrind", "--cache-sim=yes", "--D1=32768,8,64",
                f"--cachegrind-out-file={out}", *arena, frames)  # fmt: skip
            lines = dict(re.findall(r"^(events|summary): (.*)$", out.read_text(), re.MULTILINE))
        return dict(zip(lines["events"].split(), map(int, lines["summary"].split())))

    # The difference leaves out starting up and the first frame.
    short, long = simulate(1), simulate(2)
    loads, misses = long["Dr"] - short["Dr"], long["D1mr"] - short["D1mr"]
    return {"source": "cachegrind's simulation", "loads": loads, "misses": misses}


def cognitive_by_file(include_folders):
    files = sorted({name for names in SOURCES.values() for name in names})
    check = "readability-function-cognitive-complexity"
    options = {"Threshold": "0", "DescribeBasicIncrements": "false"}
    config = {
        "Checks": f"-*,{check}",
        "HeaderFilterRegex": "/designs/",
        "CheckOptions": [{"key": f"{check}.{key}", "value": to} for key, to in options.items()],
    }
    with tempfile.TemporaryDirectory() as folder:
        unit = Path(folder) / "all.cpp"
        unit.write_text("".join(f'#include "designs/{name}"\n' for name in files))
        output = run("clang-tidy-16", "--quiet", f"--config={json.dumps(config)}", unit, "--",
                     "-std=c++20", *(f"-I{each}" for each in include_folders))  # fmt: skip
    # A lambda is reported by itself too, but has been counted in its function.
    found = re.findall(r"designs/(\S+):(\d+):\d+: warning: function .* complexity of (\d+)", output)
    totals = dict.fromkeys(files, 0)
    for name, _line, value in set(found):
        if name in totals:
            totals[name] += int(value)
    return totals


def cyclomatic(path):
    functions = run("pmccabe", path).splitlines()
    if not functions:
        raise StudyError(f"pmccabe found no function in {path}; it cannot read `namespace a::b`")
    return sum(int(line.split()[1]) for line in functions)


def complexity():
    """For each design, the sums over all functions in its files."""
    if not (shutil.which("pmccabe") and shutil.which("clang-tidy-16")):
        return None
    folders = [STUDY, STUDY.parent.parent / "include"]
    if "CONDA_PREFIX" in os.environ:
        folders.append(Path(os.environ["CONDA_PREFIX"]) / "include")
    cognitive = cognitive_by_file(folders)
    result = {}
    for design, names in SOURCES.items():
        result[design] = {
            "cyclomatic": sum(cyclomatic(STUDY / "designs" / name) for name in names),
            "cognitive": sum(cognitive[name] for name in names),
        }
    return result
