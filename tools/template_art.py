#!/usr/bin/env python3
"""Draws the images and synthesises the sounds in templates/. It needs only Python."""
import math
import pathlib
import struct
import wave
import zlib

TEMPLATES = pathlib.Path(__file__).resolve().parent.parent / "templates"
RATE = 22050


def clamp(value):
    return max(0.0, min(1.0, value))


def write_png(path, width, height, pixel):
    """pixel(x, y) gives red, green, blue and alpha from 0 to 1, for a pixel's centre."""
    rows = b"".join(
        b"\0" + bytes(round(255 * clamp(c)) for x in range(width) for c in pixel(x + .5, y + .5))
        for y in range(height))

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    (TEMPLATES / path).write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b""))


def write_tile(path, width, height, radius):
    """A glossy, rounded, light grey tile, for a Sprite's colour to tint."""
    def pixel(x, y):
        across = abs(x - width / 2) - (width / 2 - radius - 1)
        down = abs(y - height / 2) - (height / 2 - radius - 1)
        inside = radius - math.hypot(max(across, 0), max(down, 0)) - min(max(across, down), 0)
        shade = 0.97 - 0.2 * y / height
        shade += clamp(5 - inside) * (0.12 - 0.3 * (y / height) ** 2)
        return shade, shade, shade, inside + .5
    write_png(path, width, height, pixel)


def write_notes(path, pitches, seconds):
    """Each note is a plucked sine with a little of its octave."""
    samples = []
    for pitch in pitches:
        for index in range(int(RATE * seconds)):
            time = index / RATE
            loudness = min(1, time * 400) * (1 - time / seconds) ** 2
            angle = 2 * math.pi * pitch * time
            samples.append(int(9000 * loudness * (math.sin(angle) + 0.3 * math.sin(2 * angle))))
    with wave.open(str(TEMPLATES / path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *samples))


write_tile("2d/shared/assets/brick.png", 160, 60, 14)
write_tile("2d/shared/assets/paddle.png", 260, 44, 21)
write_notes("2d/shared/assets/bounce.wav", [392], 0.08)
write_notes("2d/shared/assets/break.wav", [659, 988], 0.06)
write_notes("3d/shared/assets/gem.wav", [784, 1047, 1568], 0.07)

# A cut gem: a table, a crown and a pavilion, with flat faces.
SIDES = 6
RINGS = [(0.28, 0.35), (0.5, 0.1), (0.0, -0.55)]
points = [(radius * math.cos(2 * math.pi * side / SIDES), y,
           -radius * math.sin(2 * math.pi * side / SIDES))
          for radius, y in RINGS for side in range(SIDES)]
faces = [list(range(SIDES))]
for side in range(SIDES):
    after = (side + 1) % SIDES
    faces += [[side, SIDES + side, SIDES + after, after], [SIDES + side, 2 * SIDES, SIDES + after]]
lines = ["v %.4f %.4f %.4f" % point for point in points]
for number, face in enumerate(faces, 1):
    u, v = ([points[face[at]][axis] - points[face[0]][axis] for axis in range(3)] for at in (1, 2))
    normal = (u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0])
    lines.append("vn %.4f %.4f %.4f" % tuple(part / math.hypot(*normal) for part in normal))
    lines.append("f " + " ".join(f"{corner + 1}//{number}" for corner in face))
(TEMPLATES / "3d/shared/assets/gem.obj").write_text("\n".join(lines) + "\n")
