"""Every command, flag, exit status and JSON key of release 1.0: command_line.py VITRINE GAME [CLASS...]

Later releases may add keys. files/arena.* hold three entities with Health 10, 20 and 30. In the
recording, "poison" takes 1 from #0 in each of four frames and makes its Aim NaN in the third, and
"turnover" spawns #3 and destroys #2 in the second.
"""
import json
import os
import pathlib
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest

HERE = pathlib.Path(__file__).resolve().parent
VITRINE, GAME = map(os.path.abspath, sys.argv[1:3])
HOST = VITRINE + "-host"
VARIABLES = {name: value for name, value in os.environ.items()
             if name not in ("DISPLAY", "WAYLAND_DISPLAY", "VITRINE_TOKEN")} | {"VITRINE_CONSOLE": "off"}


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)
        shutil.copytree(HERE / "files", self.folder, dirs_exist_ok=True)
        shutil.copytree(HERE / "project", self.folder / "project")

    def call(self, words, status=0, program=VITRINE):
        done = subprocess.run([program, *shlex.split(words)], cwd=self.folder, env=VARIABLES, text=True,
                              capture_output=True, stdin=subprocess.DEVNULL, timeout=300)
        self.assertEqual(done.returncode, status, words + "\n" + done.stderr)
        return done

    def has(self, found, keys="", **values):
        self.assertLessEqual(set(keys.split()), set(found))
        self.assertEqual({key: found[key] for key in values}, values)
        return found

    def result(self, words, status=0):
        return json.loads(self.call(words + " --json", status).stdout)

    def refuses_newer(self, file, old, new, words, program=VITRINE):
        path = self.folder / file
        original = path.read_bytes()
        self.assertIn(old, original)
        path.write_bytes(original.replace(old, new, 1))
        self.assertRegex(self.call(words, 1, program).stderr, "newer|another version")
        path.write_bytes(original)


class Files(Case):
    def test_usage(self):
        self.assertRegex(self.call("--version").stdout, r"^vitrine \d+\.\d+\.\d+\n$")
        self.assertIn("--listen", self.call("console --help").stdout)
        self.call("edit --help")
        for words in ("completion bash", "completion zsh", "completion fish", "man-page"):
            self.assertIn("capture", self.call(words).stdout)
        for words, status in (("info", 2), ("info arena.vsnap --no-such-flag", 2), ("info none.vsnap", 1),
                              ("query arena.vsnap 'Health.hp <'", 2)):
            done = self.call(words, status)
            self.assertTrue(done.stderr and not done.stdout)

    def test_info(self):
        for file in ("arena.vsnap", "arena.json"):
            info = self.has(self.result("info " + file), "name frame bytes type_details archetype_details notes",
                            entities=3, components=4, archetypes=2)
            self.assertLessEqual({"Health", "Aim"}, set(info["types"]))
        self.has(self.result("info arena.vrec --frame 2"), frame=2, frames=4, first_frame=1, last_frame=4, cut_off=False)
        self.has(self.result("info world.vsnap"), entities=2)

    def test_query(self):
        for query, count in (("Health, !Aim", 2), ("Health.hp < 20 || (#2)", 2), ("isnan(Aim.angle)", 0), ("*", 3)):
            self.assertEqual(self.call(f"query arena.vsnap '{query}' --count").stdout, f"{count}\n")
        for query in ('Hero.title ~ "zo"', "Hero.team == blue", "ChildOf(#1)", "tag(47)", "`Mass`"):
            self.assertEqual(self.call(f"query world.vsnap '{query}' --count").stdout, "1\n", query)
        rows = "query arena.vsnap Health --columns Health.hp --sort Health.hp --descending --limit 2"
        wanted = [{"entity": "#2", "Health.hp": 30}, {"entity": "#1", "Health.hp": 20}]
        self.assertEqual(self.result(rows), wanted)
        self.assertEqual(json.loads(self.call(rows + " --format json").stdout), wanted)
        self.assertEqual(self.call(rows + " --format csv").stdout.split(), ["entity,Health.hp", "#2,30", "#1,20"])
        self.assertIn("#2\t30", self.call(rows + " --format tsv").stdout)
        self.assertIn("30", self.call(rows + " --format table").stdout)

    def test_stats(self):
        stats = self.result("stats arena.vsnap Health.hp '!Aim' --bins 2")
        self.has(stats, "deviation", count=2, missing=0, nan=0, infinite=0, min=20, max=30, mean=25)
        self.has(stats["bins"][0], "label query", count=1)

    def test_diff(self):
        self.has(self.result("diff arena.vsnap arena.vrec --limit 5 --tolerance 0.5"), "entities resources",
                 spawned=1, destroyed=1, changed=1)
        self.has(self.result("diff arena.vrec --from 3 --frame 4"), spawned=0, destroyed=0, changed=1)
        self.has(self.result("diff arena.vrec arena.vrec"), frames_compared=4, parted=None)

    def test_export(self):
        self.call("export arena.json -o a.vsnap")
        self.call("export a.vsnap --output a.json")
        self.has(self.result("diff a.json arena.vsnap"), spawned=0, destroyed=0, changed=0)
        self.call("export arena.vrec --frame 1 -o a.csv")
        self.assertIn("Health.hp", (self.folder / "a.csv").read_text())

    def test_doctor(self):
        findings = self.result("doctor arena.vrec --from 1 --frame 4", 1)
        nan = next(finding for finding in findings if finding["kind"] == "nan")
        self.has(nan, "subject message cure", frame=3, entity="#0", system="poison", field="Aim.angle")
        ignored = " ".join("--ignore " + finding["kind"] for finding in findings)
        self.assertEqual(self.result("doctor arena.vrec " + ignored), [])

    def test_history_and_find(self):
        [change] = self.result("history arena.vrec '#0' Health.hp --limit 1")
        self.has(change, frame=4, value=6, before=7, system="poison", change="changed", field="Health.hp")
        self.has(self.result("history arena.vrec 2 --values")[-1], frame=2, change="destroyed", system="turnover")
        self.has(self.result("find arena.vrec 'Health.hp < 8' --within-frames"),
                 frame=3, system="poison", entity="#0", count=1, already=None)

    def test_newer_files(self):
        self.refuses_newer("arena.json", b'"version": 1', b'"version": 999', "info arena.json")
        for file, header in (("arena.vsnap", "8956534e41500d0ae7030000000000004c00000000000000c4d842489a49dc8a"),
                             ("arena.vrec", "89565245430d0a1ae70300003c180948")):
            newer = bytes.fromhex(header)
            self.assertEqual(struct.unpack_from("<I", newer, 8), (999,))
            self.refuses_newer(file, (self.folder / file).read_bytes()[:len(newer)], newer, "info " + file)


class Games(Case):
    def live(self, words):
        command = subprocess.Popen([VITRINE, *shlex.split(words), "--json", "--listen", "127.0.0.1:0", "--timeout", "120",
                                    "--game", "arena"], cwd=self.folder, env=VARIABLES, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        with command:
            self.addCleanup(command.kill)
            address = re.fullmatch(r"listening on (\S+)\n", command.stderr.readline())[1]
            with subprocess.Popen([GAME], env=VARIABLES | {"VITRINE_CONSOLE": address}) as game:
                try:
                    out, err = command.communicate(timeout=300)
                finally:
                    game.kill()
                    command.kill()
        self.assertEqual(command.returncode, 0, err)
        return json.loads(out)

    def test_no_game(self):
        self.call("capture -o a.vsnap --listen 127.0.0.1:0 --timeout 0.01", 1)

    def test_looking(self):
        self.has(self.live("capture -o a.vsnap"), "bytes pause_ms total_ms wait_ms send_ms decode_ms frame name", entities=4)
        self.has(self.result("info a.vsnap"), entities=4)
        self.has(self.live("record -o a.vrec --frames 2 --past --no-detail"), "frames dropped bytes")
        self.has(self.result("info a.vrec"), entities=4, cut_off=False)
        self.has(self.live("break Frozen --changes Age.frames -o b.vsnap"), "frame", system="age", entity="#3", count=1)
        self.assertIn("--trap", self.call("break --help").stdout)
        self.has(self.live("watch Age --limit 1 --tolerance 0"), "frame state changes", entity="#3")
        self.has(self.has(self.live("systems"), "frame")["systems"][0], "ms",
                 name="age", phase="update", enabled=True, matches=1, reads=[], writes=["Age"])

    def test_edits(self):
        self.has(self.live("set 'Health.hp > 10' Health.hp 5"), changed=2, skipped=0, created=[])
        self.has(self.live("add Health Frozen"), changed=3)
        self.has(self.live("remove Age Frozen"), changed=1)
        self.has(self.live("spawn Health Frozen"), created=["#4"])
        self.has(self.live("clone Age"), created=["#4"])
        self.has(self.live("destroy Health"), changed=3)


class Projects(Case):
    RUN = "--headless --frames 2 --seed 7 --input project/play.input --scene scenes/main.scene --size 200x100 --no-watch"

    def test_new(self):
        self.call("new a --template 2d --lua --name Mine")
        self.assertIn('"Mine"', (self.folder / "a/project.vitrine").read_text())
        self.call("new b -t empty --language cpp")
        self.assertTrue((self.folder / "b/CMakeLists.txt").exists())
        self.call("new c --template 3d")
        self.call("new a", 1)

    def test_build_and_run(self):
        self.has(self.result("build project --release"), "changed total_ms", library=None)
        run = self.has(self.result(f"run project {self.RUN} --patience 0"), "entities total_ms", frames=2, script_errors=0)
        self.assertRegex(run["state_hash"], "^[0-9a-f]{16}$")
        self.has(json.loads(self.call(f"project {self.RUN} --json", program=HOST).stdout), state_hash=run["state_hash"])
        self.call("project --check", program=HOST)
        self.call("--no-such-flag", 2, HOST)
        self.assertEqual(self.call("--version", program=HOST).stdout, self.call("--version").stdout)
        # These need a graphics device or another toolchain.
        for command, flag in (("run", "--screenshot"), ("build", "--toolchain"), ("package", "--toolchain")):
            self.assertIn(flag, self.call(command + " --help").stdout)

    def test_package_over_one_of_release_1(self):
        data = self.folder / "out/data"
        data.mkdir(parents=True)
        shutil.copy(self.folder / "packaged.txt", data)
        for name in ("old.txt", "added.txt"):
            (data / name).write_text("text")
        self.refuses_newer("out/data/packaged.txt", b"package 1", b"package 999", "package project -o out")
        package = self.has(self.result("package project -o out"), "folder archive bytes libraries")
        self.assertEqual([(data / name).exists() for name in ("old.txt", "added.txt")], [False, True])
        self.call("--check", program=package["program"])

    def test_kit_of_release_1(self):
        kit = self.folder / "kit/share/vitrine"
        kit.mkdir(parents=True)
        shutil.copy(self.folder / "kit.txt", kit)
        self.has(self.result("build project --engine kit"), library=None)
        self.refuses_newer(kit / "kit.txt", b"kit 1", b"kit 999", "build project --engine kit")

    def test_newer_files(self):
        for file, kind in (("project.vitrine", b"project"), ("scenes/main.scene", b"scene"),
                           ("prefabs/ball.prefab", b"prefab"), ("play.input", b"input")):
            self.refuses_newer("project/" + file, kind + b" 1", kind + b" 999", "run project " + self.RUN)


class Lua(Case):
    def test_api(self):
        done = self.call("run project --headless --frames 20 --input project/play.input --patience 0")
        self.assertIn("all is as it was", done.stdout + done.stderr)


unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
