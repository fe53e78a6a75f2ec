"""syntax.py mingw|libcxx BUILD_FOLDER: another system's compiler or standard library must accept
each file of the console and the engine that needs no Qt. Nothing is linked or run."""
import json
import pathlib
import shlex
import shutil
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
COMPILERS = {
    "mingw": ["x86_64-w64-mingw32-g++-posix", "-DNOMINMAX"],
    "libcxx": ["clang++-16", "-stdlib=libc++", "-idirafter", str(HERE / "stand_ins")],
}
# The whole of /usr/include would bring this machine's C library to a cross compiler.
LIBRARIES = """CLI archive.h archive_entry.h assimp glm jconfig.h jerror.h jmorecfg.h jpeglib.h
    lua5.4-deb-multiarch.h png.h pngconf.h pnglibconf.h simdjson.h vk_video vulkan""".split()
# check.sh builds the game side whole, and only Linux reads DWARF.
LEFT_OUT = {"game", "ui", "dwarf"}


def units(build):
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        parts = pathlib.Path(words[words.index("-o") + 1]).parts
        source = pathlib.Path(entry["file"])
        if parts[0] != "src" or LEFT_OUT & set(parts) or source.name == "shaders.cpp":
            continue
        if not source.exists():  # It is generated, and has not been built yet.
            continue
        flags = [word for word in words[1:words.index("-o")] if not word.startswith("-W")]
        yield source, flags


def main(system, build):
    compiler = COMPILERS[system]
    probe = [*compiler, "-fsyntax-only", "-xc++", "-"]
    if not shutil.which(compiler[0]) or subprocess.run(probe, input=b"#include <version>").returncode:
        print("skipped: this cannot be run:", *compiler)
        return 77
    checked = failed = 0
    with tempfile.TemporaryDirectory() as libraries:
        for name in LIBRARIES:
            for found in [*pathlib.Path("/usr/include").glob(name),
                          *pathlib.Path("/usr/include").glob("*-linux-gnu/" + name)][:1]:
                pathlib.Path(libraries, name).symlink_to(found)
        # Debian's SDL keeps its configuration for Linux here. The defaults do for a check of syntax.
        pathlib.Path(libraries, "SDL2").mkdir()
        pathlib.Path(libraries, "SDL2/_real_SDL_config.h").write_text(
            "#include <SDL_platform.h>\n#include <stdint.h>\n#define STDC_HEADERS 1\n")
        for source, flags in units(build):
            text = source.read_text() if "Unity" in source.parts else f'#include "{source}"\n'
            if system == "mingw":
                text = text.replace("_posix.cpp", "_windows.cpp")
            command = [*compiler, *flags, "-idirafter", libraries, "-w", "-fsyntax-only", "-xc++", "-"]
            checked += 1
            failed += subprocess.run(command, input=text.encode(), cwd=build).returncode != 0
    print(f"{checked} units, {failed} refused")
    return 1 if failed or not checked else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], pathlib.Path(sys.argv[2])))
