#!/usr/bin/env python3
"""Makes the game's pictures, sounds and map, in the project above this folder or in the one given.

It needs only Python, and gives the same pixels and samples every time.
"""
import sys
from pathlib import Path

sys.dont_write_bytecode = True
import arena
import figures
import sounds


def main():
    project = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    for folder in ("assets", "prefabs"):
        (project / folder).mkdir(parents=True, exist_ok=True)
    for name, picture in {**figures.pictures(), "tiles": arena.tile_sheet()}.items():
        (project / "assets" / f"{name}.png").write_bytes(picture.png())
    for name, samples in sounds.clips().items():
        (project / "assets" / f"{name}.wav").write_bytes(sounds.wav(samples))
    (project / "prefabs" / "arena.prefab").write_bytes(arena.prefab().encode())


if __name__ == "__main__":
    main()
