"""Runs the collision study, and writes CSV and a report with charts (docs/collision-study.md).

A study that was stopped goes on where it was.
"""

import argparse
import os
import platform
import re
import shutil
import sys
from pathlib import Path

import measure
from analysis import BUDGETS_MS
from measure import StudyError
from published import DESIGNS
from report import Report, Results

DOCS = measure.STUDY.parent.parent / "docs"
BEGIN, END = "<!-- Results: written by ./dev study --update-docs -->", "<!-- End of results -->"
# The folders that --again deletes.
PARTS = ["grow", "arena", "cache", "complexity"]


def positive(text):
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="./dev study", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--quick", action="store_true", help="one run, up to the 2 ms budget")
    parser.add_argument("--runs", type=positive, help="of each design; 30, as published")
    parser.add_argument("--rounds", type=positive, help="of the arena; 5")
    parser.add_argument("--out", type=Path, help="the folder; build/study/full or quick")
    parser.add_argument("--again", nargs="+", choices=["all", *PARTS], default=[],
                        help="forget these measurements first, as after a change")  # fmt: skip
    parser.add_argument("--six", action="store_true",
                        help="grow the scene only for I1 to I6, not on EnTT or objects")  # fmt: skip
    parser.add_argument("--note", default="", help="a sentence on the conditions, for the report")
    parser.add_argument("--update-docs", action="store_true", help="put the results in the manual")
    arguments = parser.parse_args()
    if arguments.quick and arguments.update_docs:
        parser.error("the manual takes only a full study; leave out --quick")
    arguments.runs = arguments.runs or (1 if arguments.quick else 30)
    arguments.rounds = arguments.rounds or (1 if arguments.quick else 5)
    arguments.out = arguments.out or Path("build/study") / ("quick" if arguments.quick else "full")
    return arguments


def describe_machine(cores):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{cores} core{'s' * (cores != 1)} of {model[1] if model else platform.machine()}"


def arena_cases(titles, cores):
    cases = {f"{design} {titles[design]}": [design] for design in ("I5", "I6")}
    cases |= {titles[design]: [design] for design in ("entt", "objects") if design in titles}
    for words, extra in (("", []), (", mixed shapes and sizes", ["--mixed"])):
        for threads in sorted({1, cores}):
            name = f"I7 on {threads} thread{'s' * (threads != 1)}{words}"
            cases[name] = ["I7", "--threads", threads, *extra]
    return cases


def take_measurements(arguments):
    program, out = arguments.program, arguments.out
    listed = measure.rows_of(measure.run(program, "list"))
    titles = {row["design"]: row["title"] for row in listed}
    budgets = [name for name in BUDGETS_MS if name <= 2 or not arguments.quick]
    cores = len(os.sched_getaffinity(0))

    # Designs take turns, so that a slow spell of the machine does not fall on one.
    growing = DESIGNS if arguments.six or arguments.quick else [d for d in titles if d != "I7"]
    turns = [(seed, design) for seed in range(1, arguments.runs + 1) for design in growing]
    for number, (seed, design) in enumerate(turns, 1):
        path = out / "grow" / f"{design}-{seed:02}.csv"
        if not path.exists():
            print(f"[{number}/{len(turns)}] {design}, run {seed}", flush=True)
            measure.grow(program, design, seed, budgets[0], path)
    logs = {design: sorted((out / "grow").glob(f"{design}-*.csv")) for design in titles}

    arena = {}
    for seed in range(1, arguments.rounds + 1):
        for name, case in arena_cases(titles, cores).items():
            path = out / "arena" / f"{'-'.join(str(word).strip('-') for word in case)}-{seed:02}.json"
            arena.setdefault(name, []).append(measure.kept(
                path, f"Arena, round {seed}: {name}",
                lambda case=case, seed=seed: measure.arena_capacity(program, case, seed)))  # fmt: skip

    cache = {
        design: measure.kept(out / "cache" / f"{design}.json", f"Cache misses: {design}",
                             lambda design=design: measure.cache_misses(program, design))
        for design in titles
    }  # fmt: skip
    return Results(
        conditions=f"Measured on {describe_machine(cores)}. {arguments.note}".strip(),
        budgets=budgets,
        titles=titles,
        systems={row["design"]: int(row["systems"]) for row in listed},
        runs={design: list(map(measure.frames_of, each)) for design, each in logs.items() if each},
        arena=arena,
        cache=cache,
        complexity=measure.kept(out / "complexity" / "all.json", "Complexity", measure.complexity),
    )


def update_docs(results):
    page = DOCS / "collision-study.md"
    head, found, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    if not found or END not in rest:
        raise StudyError(f"{page} lacks the lines {BEGIN} and {END}")
    report = Report(results, "images/")
    for name, text in report.files.items():
        if name.endswith(".svg"):
            measure.write_atomically(DOCS / "images" / name, text)
    body = "\n".join([BEGIN, "", *report.lines, ""])
    measure.write_atomically(page, head + body + rest[rest.index(END) :])
    print(f"Updated {page}")


def main():
    arguments = parse_arguments()
    for part in PARTS:
        if {part, "all"} & set(arguments.again) and (arguments.out / part).exists():
            shutil.rmtree(arguments.out / part)
    results = take_measurements(arguments)
    report = Report(results)
    text = "\n".join(["# Collision study", "", *report.lines])
    for name, content in {**report.files, "report.md": text}.items():
        measure.write_atomically(arguments.out / name, content)
    print(f"\n{text}\nThe report, charts and CSV are in {arguments.out}")
    if arguments.update_docs:
        update_docs(results)


if __name__ == "__main__":
    try:
        main()
    except (StudyError, OSError) as error:
        sys.exit(f"study: {error}")
    except KeyboardInterrupt:
        sys.exit("study: stopped; the same command goes on from here")
