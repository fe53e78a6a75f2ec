"""Plants each kind of fault in a copy of the checkout, and sees that layers.py finds just that.

usage: layers_test.py CHECKOUT TARGETS
"""

import shutil
import sys
import tempfile
import unittest
from pathlib import Path

import layers

CHECKOUT = Path(sys.argv[1])
TARGETS = Path(sys.argv[2]).read_text(encoding="utf-8")

# A file, what it includes, and the fault.
INCLUDES = [
    ("src/console/query/a.cpp", "<vitrine/world.hpp>", "console/query may not use game/ecs"),
    ("src/editor/ui/a.cpp", "<vitrine/engine.hpp>", "editor/ui may not use engine/loop"),
    ("src/game/snapshot/a.cpp", '"game/wire/socket.hpp"', "game/snapshot may not use game/wire"),
    ("src/game/snapshot/b.cpp", '"../wire/socket.hpp"', "game/snapshot may not use game/wire"),
    ("src/engine/render/canvas/a.cpp", '"engine/render/renderer.hpp"', "engine/render/canvas may not use engine/render"),
    ("src/engine/platform/a.cpp", '"game/ecs/world_state.hpp"', "private to the game side"),
    ("src/console/hub/a.cpp", "<QString>", "console/hub may not use Qt"),
    ("src/game/ecs/a.cpp", "<glm/vec3.hpp>", "game/ecs may not use GLM"),
    ("src/engine/loop/a.cpp", "<SDL.h>", "engine/loop may not use SDL"),
    ("src/game/wire/a.cpp", "<boost/asio.hpp>", "not ours"),
    ("src/game/wire/b.cpp", "<zlib.h>", "not ours"),
    ("include/vitrine/detail/a.hpp", "<vitrine/probe.hpp>", "game/ecs may not use game/probe"),
    ("include/vitrine/detail/b.hpp", '"game/ecs/storage/tables.hpp"', "which is private"),
    ("include/vitrine/a.hpp", "<vector>", "belongs to no module"),
    ("src/utils/a.cpp", "<vector>", "belongs to no module"),
]

# A line of the listing of targets, and the fault.
LINKS = [
    ("planted|src/game/wire||vitrine_ecs", "game/wire may not use game/ecs"),
    ("planted|src/console/hub||Qt6::Core", "console/hub may not use Qt"),
    ("planted|src/game/probe||OpenSSL::SSL", "not ours"),
    ("planted|src/base/text|../../console/query/number.cpp|", "compiles src/console/query/number.cpp"),
    ("planted|src/utils||", "belongs to no module"),
]

# A module, what is added to its uses and to its libraries, and the fault.
WIDENINGS = [
    ("cli", "`game/ecs`", "", "cli serves the console, and reaches ecs"),
    ("engine/host", "`console/hub`", "", "host ships with games, and reaches the console"),
    ("game/wire", "`game/probe`", "", "wire uses game/probe, which is not above it"),
    ("game/probe", "", "SDL", "probe is on the game side, and needs a library"),
    ("console/hub", "", "Qt", "hub has no widgets, and needs Qt"),
]


class PlantedFaults(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        (self.root / "docs").mkdir()
        shutil.copy(CHECKOUT / layers.TABLES, self.root / layers.TABLES)

    def assert_only(self, faults, wanted):
        self.assertEqual(len(faults), 1, faults)
        self.assertIn(wanted, faults[0])

    def test_includes(self):
        for top in ("compat", "include", "src"):
            shutil.copytree(CHECKOUT / top, self.root / top)
        for path, header, _ in INCLUDES:
            (self.root / path).parent.mkdir(exist_ok=True)
            (self.root / path).write_text(f"#if 0\n#  include {header}\n#endif\n")
        faults = layers.find_faults(self.root, TARGETS)
        for path, _, wanted in INCLUDES:
            with self.subTest(path):
                self.assert_only([fault for fault in faults if fault.startswith(path)], wanted)

    def test_links(self):
        before = layers.find_faults(self.root, TARGETS)
        for line, wanted in LINKS:
            with self.subTest(line):
                faults = layers.find_faults(self.root, TARGETS + line)
                self.assert_only([fault for fault in faults if fault not in before], wanted)

    def test_the_listing_has_the_real_links(self):
        moved = TARGETS.replace("vitrine_probe|src/game/probe|", "vitrine_probe|src/game/reflect|")
        faults = "\n".join(layers.find_faults(self.root, moved))
        self.assertIn("game/reflect may not use game/recording", faults)

    def test_widening_the_table(self):
        page = self.root / layers.TABLES
        original = page.read_text(encoding="utf-8")
        for name, uses, libraries, wanted in WIDENINGS:
            with self.subTest(name):
                row = next(line for line in original.splitlines() if line.startswith(f"| `{name}` |"))
                cells = row.split("|")
                cells[3] += uses
                cells[4] += libraries
                page.write_text(original.replace(row, "|".join(cells)), encoding="utf-8")
                self.assert_only(layers.Layers(self.root).faults, wanted)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
