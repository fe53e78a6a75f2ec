"""Turns the measurements into Markdown, charts and CSV."""

import csv
import io
import statistics
from dataclasses import dataclass

import analysis
import charts
import published
from analysis import BUDGETS_MS, SCENARIOS
from measure import CACHE_BODIES
from published import DESIGNS


@dataclass
class Results:
    conditions: str
    budgets: list  # Their names, the largest first.
    titles: dict
    systems: dict
    runs: dict  # For each design, a list of lists of (physics time, entities).
    arena: dict  # For each case, the capacity in each round.
    cache: dict
    complexity: dict


def verdict(holds):
    return "Holds" if holds else "**Does not hold**"


def spread(middle, lowest, highest):
    text = f"{middle:,.0f}"
    return text if lowest == highest else f"{text} ({lowest:,.0f}–{highest:,.0f})"


class Report:
    """`lines` is the Markdown, and `files` what goes beside it."""

    def __init__(self, results, image_folder=""):
        self.results = results
        self.image_folder = image_folder
        self.lines = [results.conditions, ""]
        self.files = {}
        self.top = results.budgets[0]
        self.supported = {
            design: {name: analysis.supported(runs, BUDGETS_MS[name]) for name in results.budgets}
            for design, runs in results.runs.items()
        }
        self.entities = {design: row[self.top].mean for design, row in self.supported.items()}
        self.curves = {name: analysis.typical_times(runs) for name, runs in results.runs.items()}
        self.efficiency = {}
        self.recommended = {}
        self.add_supported()
        self.add_arena()
        self.add_cache()
        self.add_complexity()
        self.add_findings()

    def label(self, design):
        title = self.results.titles[design]
        return f"{design} {title}" if design.startswith("I") else title

    def say(self, *paragraphs):
        for paragraph in paragraphs:
            self.lines += [paragraph, ""]

    def table(self, header, rows, align="---:"):
        self.lines.append("| " + " | ".join(header) + " |")
        self.lines.append("|---|" + "|".join([align] * (len(header) - 1)) + "|")
        self.lines += ["| " + " | ".join(map(str, row)) + " |" for row in rows] + [""]

    def chart(self, name, words, svg):
        self.files[f"collision-{name}.svg"] = svg
        self.say(f"![{words}]({self.image_folder}collision-{name}.svg)")

    def csv(self, name, header, rows):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([header.split(), *rows])
        self.files[f"{name}.csv"] = text.getvalue()

    def add_supported(self):
        def cell(value):
            return spread(value.mean, value.lowest, value.highest) + ("†" if value.clamped else "")

        runs = {design: len(each) for design, each in self.results.runs.items()}
        self.say("### Entities at each budget",
                 "The mean of the runs, with the lowest and highest.")  # fmt: skip
        self.table(
            ["Design", "Runs", *(f"{name} ms" for name in self.results.budgets), "Published, 16 ms"],
            [
                [self.label(design), runs[design], *map(cell, row.values()),
                 f"{published.ENTITIES[design]:,.0f}" if design in DESIGNS else ""]
                for design, row in self.supported.items()
            ],
        )  # fmt: skip
        if any(value.clamped for row in self.supported.values() for value in row.values()):
            self.say("† Clamped: a run had no frame on one side of this budget.")
        self.csv(
            "supported", "design budget_ms runs mean lowest highest clamped_runs",
            [
                [design, name, runs[design], *map(round, (e.mean, e.lowest, e.highest)), e.clamped]
                for design, row in self.supported.items() for name, e in row.items()
            ],
        )  # fmt: skip
        names = {self.label(design).replace(" relationships", ""): points
                 for design, points in self.curves.items()}  # fmt: skip
        budgets = {name: BUDGETS_MS[name] for name in self.results.budgets}
        self.chart("growth", "Physics time by number of entities", charts.growth(names, budgets))

    def add_arena(self):
        arena = self.results.arena
        middle = {case: statistics.median(rounds) for case, rounds in arena.items()}
        rows = [
            (case, middle[case], min(rounds), max(rounds), case.startswith("I7"))
            for case, rounds in arena.items()
        ]
        rounds = min(map(len, arena.values()))
        faithful = max(middle[self.label("I5")], 1)
        self.say("### The arena")
        self.chart("arena", "Bodies that each design holds in 16 ms", charts.bars(
            "Bodies in 16 ms, at the published density",
            f"The median of {rounds} round{'s' * (rounds != 1)}; the line spans them. "
            "Longer is better.", rows))  # fmt: skip
        self.table(
            ["Design", "Bodies in 16 ms", "Times I5"],
            [[row[0], spread(*row[1:4]), f"{row[1] / faithful:.1f}"] for row in rows],
        )
        self.csv("arena", "case round bodies",
                 [[case, at + 1, n] for case in arena for at, n in enumerate(arena[case])])  # fmt: skip

    def add_cache(self):
        self.say("### Cache misses")
        cache = self.results.cache
        if not all(cache.values()):
            return self.say("Not measured: there are no hardware counters here, and no valgrind.")
        sources = " and ".join(sorted({each["source"] for each in cache.values()}))
        self.say(
            f"L1 data loads in one frame of {CACHE_BODIES:,} bodies spread over the view, from "
            f"**{sources}**. The published ratios are from counters over whole runs, drawing "
            "included, so compare only their order."
        )
        self.table(
            ["Design", "Loads", "Misses", "Ratio", "Published"],
            [
                [self.label(design), f"{c['loads']:,}", f"{c['misses']:,}",
                 f"{c['misses'] / c['loads']:.1%}",
                 f"{published.L1_MISS_PERCENT[design]}%" if design in DESIGNS else ""]
                for design, c in cache.items()
            ],
        )  # fmt: skip
        return self.csv("cache", "design source loads misses",
                        [[design, *c.values()] for design, c in cache.items()])  # fmt: skip

    def add_complexity(self):
        self.say("### Complexity and efficiency")
        if not self.results.complexity:
            self.say("Not measured: it needs pmccabe and clang-tidy-16.")
            return
        parts = {
            design: (each["cyclomatic"], each["cognitive"], self.results.systems[design])
            for design, each in self.results.complexity.items()
        }
        self.efficiency = {d: analysis.efficiency(self.entities[d], *parts[d]) for d in DESIGNS}
        self.say(
            "Cyclomatic complexity (Cc, by pmccabe) and cognitive complexity (Cg, by clang-tidy) are "
            "summed over a design's files; S counts its systems. Efficiency is the entities at "
            f"{self.top} ms divided by √(Cc × Cg) × S."
        )
        self.table(
            ["Design", "Cc", "Cg", "S", "Efficiency", "Published Cc, Cg, S", "Their efficiency"],
            [
                [self.label(d), *parts[d], f"{self.efficiency[d]:.1f}",
                 ", ".join(map(str, published.COMPLEXITY[d])),
                 f"{analysis.efficiency(published.ENTITIES[d], *published.COMPLEXITY[d]):.1f}"]
                for d in DESIGNS
            ],
        )  # fmt: skip
        self.csv("complexity", "design cyclomatic cognitive systems efficiency",
                 [[d, *parts[d], round(self.efficiency[d], 2)] for d in DESIGNS])  # fmt: skip
        self.add_recommendation([1 / analysis.burden(*parts[design]) for design in DESIGNS])

    def add_recommendation(self, simplicities):
        fast = analysis.comparison_matrix([self.entities[design] for design in DESIGNS])
        simple = analysis.comparison_matrix(simplicities)
        self.say(
            "### Recommendation",
            "Scores by the Analytic Hierarchy Process; those of the published matrices are in "
            f"brackets. A cell of our matrices is the ratio of two designs' entities at {self.top} ms, "
            "or the inverse ratio of their √(Cc × Cg) × S, rounded to a whole number up to 9. Their "
            f"consistency ratios are {abs(analysis.consistency_ratio(fast)):.1%} and "
            f"{abs(analysis.consistency_ratio(simple)):.1%}; under 10% is acceptable.",
        )
        rows, data = [], []
        for scenario, preference in SCENARIOS.items():
            ours = analysis.scores(fast, simple, preference)
            theirs = analysis.scores(published.PERFORMANCE, published.SIMPLICITY, preference)
            best = analysis.winners(DESIGNS, ours)
            self.recommended[scenario] = best
            rows.append([scenario] + [
                (f"**{our:.3f}**" if design in best else f"{our:.3f}") + f" ({their:.3f})"
                for design, our, their in zip(DESIGNS, ours, theirs)])  # fmt: skip
            data += [[scenario, *each] for each in zip(DESIGNS, ours, theirs)]
        self.table(["Scenario", *DESIGNS], rows)
        self.csv("recommendation", "scenario design score published_score", data)

    def add_findings(self):
        e, at = self.entities, f"at {self.top} ms"
        worst = min(DESIGNS, key=e.get)
        gain = e["I2"] / e["I1"] - 1
        grids = max(e["I5"], e["I6"]) / max(e[design] for design in DESIGNS[:4])
        cross = analysis.crossover(self.curves["I5"], self.curves["I6"])
        empty = self.curves["I5"][0][1]
        overtakes = cross is not None and cross > self.curves["I5"][0][0]
        rows = [
            ["I1 scales worst", verdict(worst == "I1"), f"{worst} holds the fewest {at}"],
            ["I2 holds about 25% more than I1 (15% to 35%)", verdict(0.15 <= gain <= 0.35),
             f"{gain:+.0%} {at}"],
            ["Grids hold nearly ten times what all pairs do (7 to 12)", verdict(7 <= grids <= 12),
             f"{grids:.1f} times {at}"],
            ["I6 is faster with few entities, and I5 with many", verdict(overtakes),
             f"I5 leads from {cross:,.0f} entities" if cross else "I5 does not end in the lead"],
            ["They cross at about 3,100 entities (2,500 to 3,700)",
             verdict(overtakes and 2500 <= cross <= 3700), "As above"],
            ["I5 cannot meet 1 or 2 ms", verdict(empty > BUDGETS_MS[2]),
             f"Its empty grid takes {empty:.2f} ms"],
        ]  # fmt: skip
        if self.efficiency:
            first = sorted(DESIGNS, key=self.efficiency.get, reverse=True)[:3]
            rows.append(["I3, I2 and I5 are the three most efficient",
                         verdict(set(first) == {"I2", "I3", "I5"}), ", ".join(first)])  # fmt: skip
        for scenario, best in self.recommended.items():
            theirs = analysis.winners(DESIGNS, analysis.scores(
                published.PERFORMANCE, published.SIMPLICITY, SCENARIOS[scenario]))  # fmt: skip
            rows.append([f"{scenario}: choose {' or '.join(theirs)}",
                         verdict(set(best) <= set(theirs)), " or ".join(best)])  # fmt: skip
        self.say("### Which published findings hold")
        self.table(["Finding (what we accept)", "On Vitrine", "Measured"], rows, "---")
