"""Figures from Laurent Voisard, "Performance and Complexity Trade-offs in Archetype-based
Entity-Component-System" (slides, 19 June 2026), and from the logs that came with them."""

DESIGNS = ["I1", "I2", "I3", "I4", "I5", "I6"]

# Entities at 16 ms. The slides give I5 and I6; the rest is recomputed from the logs.
ENTITIES = dict(zip(DESIGNS, [594, 755, 759, 776, 6713.2, 5491.2]))
L1_MISS_PERCENT = dict(zip(DESIGNS, [3.5, 1.8, 2.1, 1.6, 2.0, 3.2]))
# Cyclomatic complexity, cognitive complexity, systems.
COMPLEXITY = dict(zip(DESIGNS, [(9, 8, 3)] * 3 + [(13, 14, 4), (23, 38, 8), (23, 32, 8)]))

# The slides print (I2, I4) as 1/2, which contradicts (I4, I2).
PERFORMANCE = [
    [1, 1 / 2, 1 / 2, 1 / 2, 1 / 8, 1 / 7],
    [2, 1, 1, 1, 1 / 7, 1 / 6],
    [2, 1, 1, 1, 1 / 7, 1 / 6],
    [2, 1, 1, 1, 1 / 7, 1 / 6],
    [8, 7, 7, 7, 1, 2],
    [7, 6, 6, 6, 1 / 2, 1],
]
SIMPLICITY = [
    [1, 1, 1, 2, 5, 5],
    [1, 1, 1, 2, 5, 5],
    [1, 1, 1, 2, 5, 5],
    [1 / 2, 1 / 2, 1 / 2, 1, 4, 4],
    [1 / 5, 1 / 5, 1 / 5, 1 / 4, 1, 1],
    [1 / 5, 1 / 5, 1 / 5, 1 / 4, 1, 1],
]
