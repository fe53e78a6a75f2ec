"""The report's SVG charts, on white cards like those of the benchmarks."""

import math
from xml.sax.saxutils import escape

WIDTH = 860
INK, FAINT, GRID, ACCENT, PLAIN = "#1f2430", "#667085", "#e4e7ec", "#3b5bdb", "#b4bccb"
COLOURS = ["#c2255c", "#d9480f", "#9c7a00", "#2b8a3e", ACCENT, "#862e9c", "#0b7285", FAINT]


class Card:
    def __init__(self, height, title, subtitle):
        self.parts = [
            f"<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' "
            f"viewBox='0 0 {WIDTH} {height}' "
            "font-family='Inter, Segoe UI, Helvetica, Arial, sans-serif'>"
        ]
        self.box(0, 0, WIDTH, height, "#fff", 8)
        self.text(24, 32, title, size=17, bold=True)
        self.text(24, 52, subtitle, colour=FAINT)

    def box(self, x, y, width, height, colour, radius=2):
        self.parts.append(
            f"<rect x='{x:.1f}' y='{y:.1f}' width='{width:.1f}' height='{height}' rx='{radius}' "
            f"fill='{colour}'/>"
        )

    def line(self, points, colour, width=1):
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.parts.append(
            f"<polyline fill='none' stroke-linejoin='round' stroke='{colour}' "
            f"stroke-width='{width}' points='{path}'/>"
        )

    def text(self, x, y, words, anchor="start", colour=INK, size=13, bold=False):
        self.parts.append(
            f"<text x='{x:.1f}' y='{y:.1f}' text-anchor='{anchor}' fill='{colour}' "
            f"font-size='{size}' font-weight='{600 if bold else 400}'>{escape(words)}</text>"
        )

    def svg(self):
        return "\n".join([*self.parts, "</svg>\n"])


def bars(title, subtitle, rows):
    """Each row is (label, value, lowest, highest, whether it stands out)."""
    card = Card(88 + 26 * len(rows), title, subtitle)
    left = 300
    scale = (WIDTH - left - 90) / max(1, *(row[3] for row in rows))
    for number, (label, value, lowest, highest, marked) in enumerate(rows):
        y = 88 + 26 * number
        card.text(24, y, label, bold=marked)
        card.box(left, y - 13, max(1.5, value * scale), 17, ACCENT if marked else PLAIN)
        if highest > lowest:
            card.line([(left + lowest * scale, y - 4.5), (left + highest * scale, y - 4.5)], INK)
        card.text(left + highest * scale + 8, y, f"{value:,.0f}", bold=marked)
    return card.svg()


def growth(curves, budgets_ms):
    """Physics time by number of entities, both logarithmic, for each named list of points."""
    card = Card(450, "Physics time as the scene grows",
                "The median frame by number of entities, both logarithmic. Lower is better.")  # fmt: skip
    left, right, top, bottom = 76, WIDTH - 190, 80, 405
    fewest, most = 200, max(points[-1][0] for points in curves.values()) * 1.05
    fastest, slowest = 0.125, max(budgets_ms.values()) * 1.1

    def at(entities, time):
        return (
            left + (right - left) * math.log(entities / fewest) / math.log(most / fewest),
            bottom - (bottom - top) * math.log(time / fastest) / math.log(slowest / fastest),
        )

    for name, time in {0.25: 0.26, 0.5: 0.52, **budgets_ms}.items():
        card.line([at(fewest, time), at(most, time)], GRID)
        card.text(left - 8, at(fewest, time)[1] + 4, f"{name} ms", "end", FAINT, 12)
    for entities in (digit * 10**power for power in range(2, 6) for digit in (1, 2, 5)):
        if fewest <= entities <= most:
            card.line([at(entities, fastest), at(entities, slowest)], GRID)
            card.text(at(entities, fastest)[0], bottom + 20, f"{entities:,}", "middle", FAINT, 12)
    for number, (name, points) in enumerate(curves.items()):
        colour = COLOURS[number % len(COLOURS)]
        shown = [at(x, y) for x, y in points if x >= fewest and fastest <= y <= slowest]
        card.line(shown, colour, 2)
        card.box(right + 16, top + 22 * number + 3, 14, 3, colour, 1)
        card.text(right + 36, top + 22 * number + 9, name, size=12)
    return card.svg()
