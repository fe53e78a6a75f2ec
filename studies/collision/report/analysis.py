"""The study's arithmetic: supported entities, efficiency, and the Analytic Hierarchy Process."""

import bisect
import math
import statistics
from dataclasses import dataclass

# The published budgets are named for their whole milliseconds.
BUDGETS_MS = {16: 1000 / 60, 8: 1000 / 120, 4: 1000 / 240, 2: 1000 / 480, 1: 1000 / 960}
# How many times more performance matters than simplicity.
SCENARIOS = {"Performance first": 3, "Simplicity first": 1 / 3, "Balanced": 1}
# Saaty's mean inconsistency of random 6 x 6 matrices.
RANDOM_INDEX = 1.24


@dataclass(frozen=True)
class Supported:
    """Entities at one budget. A clamped run had no frame on one side of the budget."""

    mean: float
    lowest: float
    highest: float
    clamped: int


def supported_in_run(frames, budget_ms):
    """From (physics time, entities) pairs: the count at the budget, and whether it is clamped."""
    ordered = sorted(frames)
    after = bisect.bisect_left(ordered, (budget_ms,))
    if after in (0, len(ordered)):
        return ordered[min(after, len(ordered) - 1)][1], True
    (time_0, count_0), (time_1, count_1) = ordered[after - 1], ordered[after]
    return count_0 + (count_1 - count_0) * (budget_ms - time_0) / (time_1 - time_0), False


def supported(runs, budget_ms):
    counts, clamped = zip(*(supported_in_run(frames, budget_ms) for frames in runs))
    return Supported(statistics.fmean(counts), min(counts), max(counts), sum(clamped))


def typical_times(runs, step=1.1):
    """(entities, median physics time) for bands of entity counts, each `step` times the last."""
    bands = {}
    for frames in runs:
        for time, entities in frames:
            bands.setdefault(int(math.log(entities, step)), []).append((entities, time))
    return [tuple(map(statistics.median, zip(*bands[band]))) for band in sorted(bands)]


def interpolate(points, x):
    """Along (x, y) points with rising x. None beyond them."""
    for (x_0, y_0), (x_1, y_1) in zip(points, points[1:]):
        if x_0 <= x <= x_1:
            return y_0 + (y_1 - y_0) * (x - x_0) / (x_1 - x_0)
    return None


def crossover(first, second):
    """The count from which `first` stays faster than `second`, or None."""
    found = None
    for entities, time in first:
        other = interpolate(second, entities)
        if other is not None:
            found = (found or entities) if time < other else None
    return found


def burden(cyclomatic, cognitive, systems):
    return math.sqrt(cyclomatic * cognitive) * systems


def efficiency(entities, cyclomatic, cognitive, systems):
    return entities / burden(cyclomatic, cognitive, systems)


def priorities(matrix):
    sums = [sum(column) for column in zip(*matrix)]
    return [statistics.fmean(cell / total for cell, total in zip(row, sums)) for row in matrix]


def principal_value(matrix):
    weights = priorities(matrix)
    return statistics.fmean(
        sum(cell * weight for cell, weight in zip(row, weights)) / own
        for row, own in zip(matrix, weights)
    )


def consistency_ratio(matrix):
    return (principal_value(matrix) - len(matrix)) / (len(matrix) - 1) / RANDOM_INDEX


def scores(performance, simplicity, preference):
    weight = preference / (1 + preference)
    pairs = zip(priorities(performance), priorities(simplicity))
    return [weight * fast + (1 - weight) * simple for fast, simple in pairs]


def comparison_matrix(merits):
    """Each cell is the ratio of two merits, rounded to Saaty's scale of 1 to 9."""

    def cell(row, column):
        return min(round(row / column), 9) if row >= column else 1 / cell(column, row)

    return [[cell(row, column) for column in merits] for row in merits]


def winners(names, values):
    return [name for name, value in zip(names, values) if math.isclose(value, max(values))]
