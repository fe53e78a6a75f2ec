"""Holds the study's arithmetic to the published figures, and its report to its data."""

import shutil
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "studies/collision/report"))

import analysis
import measure
from published import COMPLEXITY, DESIGNS, ENTITIES, PERFORMANCE, SIMPLICITY
from report import Report, Results

RECOMPUTED = [
    [0.092560, 0.111509, 0.111509, 0.085960, 0.345810, 0.252652],
    [0.198863, 0.205179, 0.205179, 0.128531, 0.146650, 0.115597],
    [0.145711, 0.158344, 0.158344, 0.107245, 0.246230, 0.184125],
]
ON_THE_SLIDES = [
    [0.093, 0.112, 0.112, 0.086, 0.346, 0.253],
    [0.199, 0.205, 0.205, 0.139, 0.147, 0.116],
    [0.146, 0.158, 0.158, 0.107, 0.246, 0.184],
]


def all_scores(performance):
    return [analysis.scores(performance, SIMPLICITY, each) for each in analysis.SCENARIOS.values()]


def unlike_the_slides(performance):
    return [
        (scenario, DESIGNS[design])
        for scenario, row in enumerate(all_scores(performance))
        for design, score in enumerate(row)
        if abs(score - ON_THE_SLIDES[scenario][design]) > 0.0006
    ]


class Published(unittest.TestCase):
    def assert_near(self, values, expected, delta=1e-6):
        self.assertEqual(len(values), len(expected))
        for value, wanted in zip(values, expected):
            self.assertAlmostEqual(value, wanted, delta=delta)

    def test_priorities_and_consistency(self):
        self.assert_near(analysis.priorities(PERFORMANCE),
                         [0.039408, 0.064674, 0.064674, 0.064674, 0.445390, 0.321180])  # fmt: skip
        self.assert_near(analysis.priorities(SIMPLICITY),
                         [0.252015, 0.252015, 0.252015, 0.149817, 0.047070, 0.047070])  # fmt: skip
        both = (PERFORMANCE, SIMPLICITY)
        self.assert_near([analysis.principal_value(m) for m in both], [6.08425, 6.03718], 1e-5)
        self.assert_near([analysis.consistency_ratio(m) for m in both], [0.0136, 0.0060], 5e-5)

    def test_scores_and_winners(self):
        for scores, expected in zip(all_scores(PERFORMANCE), RECOMPUTED):
            self.assert_near(scores, expected)
        winners = [analysis.winners(DESIGNS, scores) for scores in all_scores(PERFORMANCE)]
        self.assertEqual(winners, [["I5"], ["I2", "I3"], ["I5"]])

    def test_the_slides_have_two_misprints(self):
        self.assertEqual(unlike_the_slides(PERFORMANCE), [(1, "I4")])
        as_printed = [list(row) for row in PERFORMANCE]
        as_printed[1][3] = 1 / 2
        self.assertEqual(18 - len(unlike_the_slides(as_printed)), 10)

    def test_efficiency(self):
        self.assert_near([analysis.efficiency(ENTITIES[d], *COMPLEXITY[d]) for d in DESIGNS],
                         [23.33, 29.66, 29.82, 14.38, 28.38, 25.30], 0.006)  # fmt: skip


def report_of(cost):
    """For a machine on which n entities take cost(design, n) ms."""
    counts = range(1, 9000, 7)
    return Report(Results(
        conditions="On paper.", budgets=list(analysis.BUDGETS_MS), titles={d: "<&>" for d in DESIGNS},
        systems={d: COMPLEXITY[d][2] for d in DESIGNS},
        runs={d: [[(cost(d, n), n) for n in counts]] for d in DESIGNS},
        arena={"I5 <&>": [10, 30, 20], "I7": [500]}, cache={"I1": None},
        complexity={d: dict(zip(("cyclomatic", "cognitive"), COMPLEXITY[d])) for d in DESIGNS},
    ))  # fmt: skip


class Method(unittest.TestCase):
    def test_counts_are_interpolated_in_order_of_time_and_clamped(self):
        frames = [(4, 400), (1, 100), (2, 300)]
        self.assertEqual(analysis.supported_in_run(frames, 3), (350, False))
        self.assertEqual(analysis.supported_in_run(frames, 0.5), (100, True))
        self.assertEqual(analysis.supported([frames, [(1, 10), (2, 50)]], 3),
                         analysis.Supported(200, 50, 350, 1))  # fmt: skip

    def test_matrices_are_reciprocal_and_stop_at_nine(self):
        self.assertEqual(analysis.comparison_matrix([10, 24, 200]),
                         [[1, 1 / 2, 1 / 9], [2, 1, 1 / 8], [9, 8, 1]])  # fmt: skip

    def test_verdicts_follow_the_data(self):
        def as_published(design, n):
            if design == "I5":
                return 3 + 5.3 * n / 3100 if n < 3100 else 8.3 + 8.37 * (n - 3100) / 3613
            if design == "I6":
                return 8.3 * n / 3100 if n < 3100 else 8.3 + 8.37 * (n - 3100) / 2391
            return 1000 / 60 * (n / ENTITIES[design]) ** 2

        report = report_of(as_published)
        text = "\n".join(report.lines)
        self.assertEqual((text.count("| Holds |"), text.count("Does not hold")), (10, 0))
        self.assertIn("| I7 | 500 | 25.0 |", text)
        self.assertIn("†", text)
        for name in ("collision-growth.svg", "collision-arena.svg"):
            self.assertIn("I5 <&>", "".join(ElementTree.fromstring(report.files[name]).itertext()))

        other = "\n".join(report_of(lambda d, n: n * int(d[1]) / 400).lines)
        self.assertEqual(other.count("Does not hold"), 10)

    def test_a_broken_log_is_named(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "I1-01.csv"
            path.write_text("frame,entities,physics_cpu_ms\n1,2")
            with self.assertRaisesRegex(measure.StudyError, "I1-01.csv is not a log"):
                measure.frames_of(path)

    @unittest.skipUnless(shutil.which("pmccabe"), "needs pmccabe")
    def test_pmccabe_reads_every_file(self):
        for name in {name for names in measure.SOURCES.values() for name in names}:
            self.assertGreater(measure.cyclomatic(measure.STUDY / "designs" / name), 0)


if __name__ == "__main__":
    unittest.main()
