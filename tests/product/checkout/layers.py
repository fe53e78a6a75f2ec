"""Holds #include lines and CMake links to the tables under "Modules" in docs/architecture.md.

usage: layers.py CHECKOUT TARGETS

TARGETS has a line for each CMake target: name|folder|sources|links, with ; inside the lists. A
source that starts with / counts from the checkout.
"""

import fnmatch
import posixpath
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

TABLES = "docs/architecture.md"
PUBLIC = "include/vitrine/"
INCLUDE_PATHS = ("src", "include", "compat/include")
CODE = (".c", ".cpp", ".h", ".hpp", ".in")

# How to know each library that the table names: by its headers, and by its CMake links.
LIBRARIES = {
    "Assimp": (r"assimp/.*", r"assimp::.*"),
    "CLI11": (r"CLI/.*", r"CLI11::.*"),
    "elfutils": (r"dwarf\.h|elfutils/.*", r"elfutils::.*"),
    "EnTT": (r"entt/.*", r"EnTT::.*"),
    "fast_float": (r"fast_float/.*", r"FastFloat::.*"),
    "FreeType": (r"ft2build\.h|freetype/.*", r"Freetype::.*"),
    "GLM": (r"glm/.*", r"glm::.*"),
    "libarchive": (r"archive(_entry)?\.h", r"LibArchive::.*"),
    "libjpeg": (r"jpeglib\.h|jerror\.h", r"JPEG::.*"),
    "libpng": (r"png\.h", r"PNG::.*"),
    "Lua": (r"(lua|lauxlib|lualib)\.h(pp)?", r"(.*/)?(lib)?lua[^/]*"),
    "Qt": (r"Q[\w/]+|q\w+\.h", r"Qt6::.*"),
    "SDL": (r"SDL[\w/]*\.h", r"SDL2::.*"),
    "simdjson": (r"simdjson\.h", r"simdjson::.*"),
    "utfcpp": (r"utf8\.h", r"utf8cpp.*"),
    "Vulkan": (r"vulkan/.*", r"Vulkan::.*"),
    "zstd": (r"zstd(_errors)?\.h", r"zstd::.*"),
}

# What comes with the compiler or the operating system.
SYSTEM_HEADER = re.compile(
    r"""[a-z_]+ | (sys|netinet|arpa|linux|mach|mach-o|sanitizer)/\w+\.h | (\w*intrin|arm_neon)\.h
      | (assert|errno|float|limits|signal|stdbool|stddef|stdint|stdio|stdlib|string|time)\.h
      | (cpuid|cxxabi|dirent|dlfcn|fcntl|link|malloc|netdb|poll|pthread|sched|spawn)\.h
      | (termios|unistd)\.h
      | (bcrypt|io|process|psapi|share|shellapi|windows|winsock2|ws2tcpip|xlocale)\.h""",
    re.VERBOSE,
)
SYSTEM_LINK = re.compile(r"Threads::Threads|-.*|dl|m|rt|ws2_32|bcrypt|psapi|(.*/)?libm\.(so|a|tbd)")

# The promises that no edit of the table may take back.
GAME_SIDE_LIBRARIES = {"game/snapshot": {"zstd"}, "game/sources/entt": {"EnTT"}}
QT_USERS = {"console/ui", "cli", "editor/ui"}
GAME, SHARED, CONSOLE, ENGINE = "Game", "Shared", "Console", "Engine"


@dataclass
class Module:
    name: str
    side: str
    libraries: set = field(default_factory=set)
    reaches: set = field(default_factory=set)  # What it uses, and all that those use.
    headers: list = field(default_factory=list)

    @property
    def folder(self):
        return f"src/{self.name}/"


def names_in(cell):
    return re.findall(r"`([^`]+)`", cell)


class Layers:
    def __init__(self, root):
        self.root = Path(root)
        self.modules = {}
        self.faults = []
        self.read_tables()
        self.modules["game/sources/vecs"].headers.append("compat/include/*")
        self.check_promises()

    def read_tables(self):
        page = (self.root / TABLES).read_text(encoding="utf-8")
        section = page.partition("\n## Modules\n")[2].partition("\n## ")[0]
        side = None
        for line in section.splitlines():
            cells = [cell.strip() for cell in line.split("|")[1:-1]]
            if cells and cells[0].startswith("**"):
                side = re.search(r"\w+", cells[0]).group()
            elif cells and cells[0].startswith("`"):
                name = names_in(cells[0])[0]
                if len(cells) == 2 and name in self.modules:
                    self.modules[name].headers = [PUBLIC + file for file in names_in(cells[1])]
                elif len(cells) == 4 and side in (GAME, SHARED, CONSOLE, ENGINE):
                    self.add_module(Module(name, side), names_in(cells[2]), cells[3])
                else:
                    self.faults.append(f"{TABLES}: cannot place the row of {name}")

    def add_module(self, module, uses, libraries):
        for used in uses:
            if used in self.modules:
                module.reaches |= {used} | self.modules[used].reaches
            else:
                self.faults.append(f"{TABLES}: {module.name} uses {used}, which is not above it")
        module.libraries = set(re.findall(r"\w+", libraries))
        for unknown in sorted(module.libraries - LIBRARIES.keys()):
            self.faults.append(f"{TABLES}: add {unknown} to LIBRARIES in layers.py")
        self.modules[module.name] = module

    def check_promises(self):
        for name, module in self.modules.items():
            sides = {self.modules[used].side for used in module.reaches}
            if module.side == GAME and module.libraries - GAME_SIDE_LIBRARIES.get(name, set()):
                self.faults.append(f"{TABLES}: {name} is on the game side, and needs a library")
            if module.side in (SHARED, CONSOLE) and "game/ecs" in module.reaches:
                self.faults.append(f"{TABLES}: {name} serves the console, and reaches ecs")
            if module.side == ENGINE and CONSOLE in sides:
                self.faults.append(f"{TABLES}: {name} ships with games, and reaches the console")
            if "Qt" in module.libraries and name not in QT_USERS:
                self.faults.append(f"{TABLES}: {name} has no widgets, and needs Qt")

    def module_of(self, path):
        """The one that claims the path most narrowly."""
        claims = [
            (len(pattern.replace("*", "")), name)
            for name, module in self.modules.items()
            for pattern in [module.folder + "*", *module.headers]
            if fnmatch.fnmatchcase(path, pattern)
        ]
        return self.modules[max(claims)[1]] if claims else None

    def check_use(self, place, user, used, what):
        if used is not None and used is not user and used.name not in user.reaches:
            self.faults.append(f"{place}: {user.name} may not use {used.name} ({what})")

    def check_library(self, place, user, what, column):
        known = [name for name, signs in LIBRARIES.items() if re.fullmatch(signs[column], what)]
        if not known:
            self.faults.append(f"{place}: {what} is not ours, nor of the system or a known library")
        elif known[0] not in user.libraries:
            self.faults.append(f"{place}: {user.name} may not use {known[0]} ({what})")

    def find_header(self, includer, name):
        for folder in (posixpath.dirname(includer), *INCLUDE_PATHS):
            path = posixpath.normpath(f"{folder}/{name}")
            if (self.root / path).is_file() or (self.root / f"{path}.in").is_file():
                return path
        return None

    def check_include(self, place, path, user, name):
        header = self.find_header(path, name)
        if header is None:
            is_shader = name.endswith(".inc")
            if not is_shader and not SYSTEM_HEADER.fullmatch(name):
                self.check_library(place, user, name, 0)
        elif not header.startswith(("src/", "include/", "compat/")):
            self.faults.append(f"{place}: {header} belongs to no module")
        elif "include/" in path and "include/" not in header:
            self.faults.append(f"{place}: a public header includes {header}, which is private")
        elif header.startswith("src/game/ecs/") and user.side != GAME:
            self.faults.append(f"{place}: {header} is private to the game side")
        else:
            self.check_use(place, user, self.module_of(header), name)

    def check_files(self):
        files = (file for top in ("compat", "include", "src") for file in (self.root / top).rglob("*"))
        for file in sorted(file for file in files if file.suffix in CODE):
            path = file.relative_to(self.root).as_posix()
            user = self.module_of(path)
            if user is None:
                self.faults.append(f"{path}: belongs to no module")
                continue
            for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
                if found := re.match(r'\s*#\s*include\s*[<"]([^>"]+)', line):
                    self.check_include(f"{path}:{number}", path, user, found[1])

    def check_targets(self, listing):
        targets = [line.split("|") for line in listing.splitlines()]
        owners = {name: self.module_of(f"{folder}/") for name, folder, _, _ in targets}
        if not targets:
            self.faults.append("CMake listed no targets")
        for name, folder, sources, links in targets:
            place, user = f"{folder}/CMakeLists.txt", owners[name]
            if user is None:
                self.faults.append(f"{place}: the target {name} belongs to no module")
                continue
            for source in sources.split(";"):
                path = posixpath.normpath(posixpath.join(folder, source)).lstrip("/")
                if self.module_of(path) not in (None, user):
                    self.faults.append(f"{place}: {name} compiles {path}, of another module")
            for link in filter(None, links.split(";")):
                if link in owners:
                    self.check_use(place, user, owners[link], link)
                elif not SYSTEM_LINK.fullmatch(link):
                    self.check_library(place, user, link, 1)


def find_faults(root, listing):
    layers = Layers(root)
    layers.check_files()
    layers.check_targets(listing)
    return layers.faults


if __name__ == "__main__":
    faults = find_faults(sys.argv[1], Path(sys.argv[2]).read_text(encoding="utf-8"))
    if faults:
        sys.exit("\n".join([*faults, f'See "Modules" in {TABLES}.']))
