"""The graveyard: its tiles, and the map of 128 by 64 that is made of them."""
import math
import random

from picture import CLEAR, PALETTE, Picture, color, shadow, sheet

WIDTH, HEIGHT, TILE = 128, 64, 48
START = (2300 // TILE, 1300 // TILE)
# Frames of the sheet. A path tile adds one bit for each of its corners that is paved.
GRASS, PATH, SHADED, FIRST_SOLID = 0, 16, 15, 32
WALL_TOP, WALL_FRONT, GRAVE, CROSS, BRAZIER, TREE, THICKET = 32, 33, 34, 35, 36, 40, 44

GREENS = [color(rgb) for rgb in (0x1F3738, 0x243F3D, 0x2B4A43, 0x3A604E)]
STONES = [color(rgb) for rgb in (0x292F3C, 0x383F50, 0x3F4759, 0x4A5366)]
LEAVES = [color(rgb) for rgb in (0x0E1A24, 0x153038, 0x1E4A48, 0x2F6B58, 0x4A8C68)]

LITTER = [".C. CYC .C.", ".P.. PYP. .P.P", ".rRr. rRWRr ..w.. ..w..", "w...w .www. w...w", ".ss. sSss dddd"]
GRAVE_ART = """..SSSSSS.. .SwwwwSSs. SwSSSSSSss SwSddddSss SwSSSSSSss SwSdddSSss SSSSSSSSss SSSddddSss
               SgSSSSSSss ggSSSSSgss ssgsssssdd"""
CROSS_ART = """....wS.... ....wS.... .wwwwSSSS. .SSSSSsss. ....Ss.... ....Ss.... ....Ss.... ....Ss....
               ..SSSSss.. .SSgSSsss. sggssssddd"""
BRAZIER_ART = """wSSSSSSSSs SkryyyyrkS .SSSSSSss. ..sssddd.. ...SSsd... ...SSsd... ..SSSssd.. sSSSSsssdd"""


def grass(seed):
    dice = random.Random(seed)
    tile = Picture(16, 16, lambda x, y: GREENS[1])
    for _ in range(5):
        x, y = int(dice.random() * 15), int(dice.random() * 16)
        shade = GREENS[0 if dice.random() < 0.5 else 2]
        tile.put(x, y, shade)
        tile.put(x + 1, y, shade)
    for _ in range(seed % 3):
        x, y = 1 + int(dice.random() * 12), 2 + int(dice.random() * 12)
        for dx, dy, shade in ((0, -1, 3), (0, 0, 2), (1, 1, 0), (2, 0, 2), (2, -1, 2), (2, -2, 3)):
            tile.put(x + dx, y + dy, GREENS[shade])
    return tile


def littered(index):
    art = Picture.of(LITTER[index])
    faded = Picture(art.width, art.height, lambda x, y: (*art.at(x, y)[:3], art.at(x, y)[3] // 2))
    return grass(index * 3).stamp(faded, 3 + index, 9 - index)


def path(corners):
    """Cobbles wherever a blend of the four corners says so."""
    def paint(x, y):
        u, v = (x + 0.5) / 16, (y + 0.5) / 16
        weights = ((1 - u) * v, u * v, (1 - u) * (1 - v), u * (1 - v))
        paved = sum(weight for bit, weight in enumerate(weights) if corners >> bit & 1)
        paved += 0.07 * math.sin(x * math.pi / 4 + 1) + 0.07 * math.sin(y * math.pi / 4)
        if paved < 0.5:
            return GREENS[0] if paved > 0.42 else CLEAR
        across = (x + y // 4 * 3) % 16
        if y % 4 == 3 or across in (0, 5, 11):
            return STONES[0] if (x + y) % 3 else STONES[1]
        return STONES[1 + (across // 6 + y // 4) % 2 + (y % 4 == 0 and across % 5 < 3)]
    return grass(corners * 3).stamp(Picture(16, 16, paint))


def wall(front):
    def paint(x, y):
        if front and y >= 6:
            mortar = y in (6, 10, 15) or (x + (y > 10) * 4) % 8 == 0
            return color(0x23263A) if mortar else PALETTE["d"]
        if y % 8 == 0 or x % 16 == 0 or (front and y == 5):
            return color(0x7A829C)
        return color(0x4D536C) if y % 8 == 7 or x == 15 else color(0x636B86)
    return Picture(16, 16, paint)


def foliage(size, clumps, lightest):
    """Round clumps that are lit from the upper left. Later ones cover earlier ones."""
    def paint(x, y):
        for cx, cy, radius in reversed(clumps):
            if math.hypot(x - cx, y - cy) < radius:
                light = 1 - math.hypot(x - cx + radius * 0.35, y - cy + radius * 0.5) / radius / 1.5
                return LEAVES[max(0, min(lightest, int(light * (lightest + 1.2) + (x + y) % 2 * 0.3)))]
        return CLEAR
    return Picture(size, size, paint)


def standing(art):
    prop = Picture.of(art).outlined()
    return grass(0).stamp(shadow(16, 5), 0, 11).stamp(prop, 2, 15 - prop.height)


def quarters(picture):
    return [Picture(16, 16).stamp(picture, -left, -top) for top in (16, 0) for left in (0, 16)]


def tile_sheet():
    clumps = [(14, 7, 7), (7, 11, 7), (22, 11, 7), (6, 18, 6), (23, 18, 6), (14, 17, 8)]
    tree = sheet([grass(seed) for seed in range(4)], 2).stamp(shadow(28, 8), 2, 24)
    tree.stamp(Picture.of(".bbbb. .bbbb. .bbbb. .bbbb. bbbbbb").outlined(), 12, 24)
    tree.stamp(foliage(30, clumps, 4).outlined())
    endless = [(x + dx, y + dy, 9) for dy in (-32, 0, 32) for x, y in ((5, 4), (21, 8), (12, 18), (28, 24))
               for dx in (-32, 0, 32)]
    thicket = Picture(32, 32, lambda x, y: LEAVES[0]).stamp(foliage(32, endless, 2))
    shaded = grass(0).stamp(Picture(16, 4, lambda x, y: color(0x060812, 110 - y * 20)))
    frames = [grass(seed) for seed in range(10)] + [littered(index) for index in range(5)] + [shaded]
    frames += [path(corners) for corners in range(16)]
    frames += [wall(False), wall(True), standing(GRAVE_ART), standing(CROSS_ART), standing(BRAZIER_ART)]
    return sheet(frames + [grass(0)] * 3 + quarters(tree) + quarters(thicket), 8)


def is_paved(x, y):
    """Of the corner at the bottom left of a tile."""
    x, y = x - START[0] - 1, y - START[1]
    roads = (y - 2.5 * math.sin(x / 9), x - 2.5 * math.sin(y / 6), x - 42 - 3 * math.sin(y / 7))
    return math.hypot(x, y) < 4.3 or any(abs(road) < 1.1 for road in roads)


def layout():
    dice = random.Random(11)

    def below(count):
        return int(dice.random() * count)

    tiles = {}
    for y in range(HEIGHT):
        for x in range(WIDTH):
            corners = sum(is_paved(x + bit % 2, y + bit // 2) << bit for bit in range(4))
            tiles[x, y] = PATH + corners if corners else GRASS + below(15 if below(5) == 0 else 10)

    def build(cells, left, bottom):
        """Only on open grass with room to walk round it, so that nobody is ever walled in."""
        placed = {(left + x, bottom + y): tile for (x, y), tile in cells.items()}
        if all(tiles.get((x + dx, y + dy), FIRST_SOLID) < (PATH if dx == dy == 0 else FIRST_SOLID)
               for x, y in placed for dx in range(-2, 3) for dy in range(-2, 3)):
            tiles.update(placed)

    for x, y in tiles:
        edge = min(x, y, WIDTH - 1 - x, HEIGHT - 1 - y)
        if edge < 5:
            tiles[x, y] = WALL_TOP if edge == 4 else THICKET + x % 2 + y % 2 * 2
    brazier = {(0, 0): BRAZIER}
    tree = {(x, y): TREE + x + 2 * y for x in range(2) for y in range(2)}
    for dx, dy in ((-6, 3), (8, 4), (-4, -5), (6, -3)):
        tiles[START[0] + dx, START[1] + dy] = BRAZIER
    for _ in range(30):
        ruin = {(x, 0): WALL_TOP for x in range(3 + below(4))}
        side = (len(ruin) - 1) * below(2)
        ruin.update({(side, y): WALL_TOP for y in range(below(4))})
        build(ruin, below(WIDTH), below(HEIGHT))
    for _ in range(75):
        build(tree, below(WIDTH), below(HEIGHT))
        build({(x * 3, 0): GRAVE + below(2) for x in range(1 + below(3))}, below(WIDTH), below(HEIGHT))
    for _ in range(50):
        build(brazier, below(WIDTH), below(HEIGHT))
    for (x, y), tile in tiles.items():
        if tile == WALL_TOP and tiles.get((x, y - 1)) not in (WALL_TOP, WALL_FRONT):
            tiles[x, y] = WALL_FRONT
            if tiles[x, y - 1] < PATH:
                tiles[x, y - 1] = SHADED
    return tiles


def prefab():
    tiles = layout()
    rows = ",\n".join("      " + ",".join(str(tiles[x, y]) for x in range(WIDTH)) for y in range(HEIGHT))
    text = f"""vitrine prefab 1
# Made by tools/make_assets.py.

object arena "Arena"
  Transform
  SolidTiles
    first = {FIRST_SOLID}
  TileMap
    image = "assets/tiles.png"
    columns = 8
    rows = 6
    tile_size = ({TILE}, {TILE})
    width = {WIDTH}
    tiles = [
{rows}]
"""
    for (x, y), tile in tiles.items():
        if tile == BRAZIER:
            text += f"""
object fire-{x}-{y} "Fire"
  parent arena
  prefab "prefabs/fire.prefab"
  Transform
    position = ({x * TILE + TILE // 2}, {y * TILE + 39}, 0.5)
"""
    return text
