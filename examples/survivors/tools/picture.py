"""A small picture to draw on, and the game's palette."""
import struct
import zlib

CLEAR = (0, 0, 0, 0)


def color(rgb, alpha=255):
    return (rgb >> 16, rgb >> 8 & 255, rgb & 255, alpha)


# Capitals are the lighter shades.
PALETTE = {letter: color(rgb) for letter, rgb in {
    "k": 0x14121F, "W": 0xF4F1E4, "w": 0xB9B4B0, "S": 0x8890A8, "s": 0x5B627C, "d": 0x3C4058,
    "R": 0xF0524F, "r": 0xA82C45, "Y": 0xFFE08A, "y": 0xF0A63C, "F": 0xFFCFA0, "b": 0x6E4630,
    "G": 0x9BE070, "g": 0x4FA35A, "P": 0xB583E8, "p": 0x7248B0, "C": 0xC4F3FF, "c": 0x6DB8DE,
    "B": 0x4C8DF0, "n": 0x2C4FA8}.items()}


class Picture:
    def __init__(self, width, height, paint=lambda x, y: CLEAR):
        self.width, self.height = width, height
        self.pixels = {(x, y): paint(x, y) or CLEAR for y in range(height) for x in range(width)}

    @staticmethod
    def of(art):
        """From words of palette letters, one for each row. A dot is clear."""
        rows = art.split()
        return Picture(max(map(len, rows)), len(rows), lambda x, y: PALETTE.get(rows[y][x:x + 1]))

    def at(self, x, y):
        return self.pixels.get((x, y), CLEAR)

    def put(self, x, y, new):
        if (x, y) not in self.pixels or new[3] == 0:
            return
        old = self.pixels[x, y]
        below = old[3] * (255 - new[3]) // 255
        alpha = new[3] + below
        mixed = ((n * new[3] + o * below) // alpha for n, o in zip(new[:3], old))
        self.pixels[x, y] = (*mixed, alpha)

    def stamp(self, other, left=0, top=0):
        for (x, y), pixel in other.pixels.items():
            self.put(left + x, top + y, pixel)
        return self

    def outlined(self):
        """One pixel larger on each side."""
        def paint(x, y):
            if self.at(x - 1, y - 1)[3]:
                return self.at(x - 1, y - 1)
            around = ((x - 2, y - 1), (x, y - 1), (x - 1, y - 2), (x - 1, y))
            return PALETTE["k"] if any(self.at(*place)[3] for place in around) else CLEAR
        return Picture(self.width + 2, self.height + 2, paint)

    def png(self):
        def chunk(kind, data):
            return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        rows = b"".join(b"\0" + bytes(part for x in range(self.width) for part in self.pixels[x, y])
                        for y in range(self.height))
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0)
        return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9))
                + chunk(b"IEND", b""))


def sheet(frames, columns):
    width, height = frames[0].width, frames[0].height
    whole = Picture(width * columns, height * -(-len(frames) // columns))
    for index, frame in enumerate(frames):
        whole.stamp(frame, index % columns * width, index // columns * height)
    return whole


def shadow(width, height):
    def paint(x, y):
        inside = ((x + 0.5) / width - 0.5) ** 2 + ((y + 0.5) / height - 0.5) ** 2 < 0.25
        return color(0x060812, 100) if inside else CLEAR
    return Picture(width, height, paint)
