"""The hero, the monsters, the daggers, the icons and the effects."""
import math

from picture import CLEAR, PALETTE, Picture, color, shadow, sheet

HERO = """
.....BB.....
...BBBBBB...
..BBBBBBBB..
.nBBBnnnnnB.
.nBBnFFFFFn.
.nBBnFkFFkn.
.nnBnFFFFFn.
..nRRRRRRR..
.rRnBRRRBn.W
rr.nBBBBBnFw
..nnbbYbbn.y
..nnBBBBBn..
"""
HERO_LEGS = ["...bb..bb...", "..bb....bb..", "...bb..bb...", "....bbbb...."]

SKELETON = """
...WWWWWW...
..WWWWWWWW..
..wWWWWWWW..
..wWkkWWkk..
..wWkRWWkR..
..wwWWWkWW..
....WWWWW...
....WkWkW...
..wwwWWwww..
.W.kWWWWk.W.
.W..kwwk..W.
....WWWW....
"""
SKELETON_LEGS = ["....w..W....", "...w....W...", "....w..W....", ".....wW....."]

GHOUL = """
....ggGG....
..ggGGGGGG..
..gGGGGGGGG.
..gGGYkGGYk.
..gGGGGGGGG.
..ggGGkWkWk.
...ggGGGGG..
..pppPPpp...
.ppPPPPGGGGG
.ppPPPPpgggg
..pPpPPPp...
..p.ppp.p...
"""
GHOUL_LEGS = ["...gg.GG....", "..gg...GG...", "...gg.GG....", "....gGG....."]

GHOST = """
....CCCC....
..CCCWWCCC..
.cCCWWWWCCC.
.cCCCCCCCCC.
.cCCkkCCkkC.
ccCCkkCCkkCC
ccCCCCCCCCCC
ccCCCCkkCCCC
.ccCCCkkCCC.
.ccCCCCCCCC.
.cccCCCCCCc.
.cccccCCccc.
"""
GHOST_HEM = [".cc..cc..cc.", "..cc..cc..c.", ".c.cc..cc...", "..cc..cc..c."]

IMP = """
..Y......Y..
..yY....Yy..
...RRRRRR...
..rRRRRRRR..
..rRYYRRYY..
..rRYkRRYk..
p.rRRRRRRR.p
pp.rRWkkW.pp
ppprrRRRRppp
p.prRRRRRp.p
...rRRRRR...
...rrrrrr...
"""
IMP_LEGS = ["...rr..RR...", "..rr....RR..", "...rr..RR...", "....rrRR...."]

DAGGER = """
...y........
...YWWWWWW..
ybbYCCCCCCWW
...Ycccccc..
...y........
"""

ICONS = ["""
......W......
.W...WCc...W.
.WW..WCc..WW.
.WCc.WCc.WCc.
..WC.WCc.WC..
..WCcWCcWCc..
...YYYYYYY...
....b.b.b....
.....bbb.....
......y......
""", """
...gg...gg...
..gGGg.gGGg..
..gGGg.gGGW..
..gGGg.gGGWW.
CCCCCCCCCCWWW
ccccccccccWW.
..gGGg.gGGW..
..gGGg.gGGg..
...gg...gg...
""", """
.....PP......
....PPPP.....
....pPPp.....
...Y.pp.Y....
...Y....Y....
..Y......Y...
.PP.......PP.
PPPP.....PPPP
pPPp.....pPPp
.pp.......pp.
""", """
.CC.......SSs
..CCC.....SSs
....CCC...sss
......CCCYSSs
........YYSSs
.W....CCCYsss
.WW.CCC...SSs
.WWWC.....SSs
.WWWW.....sss
""", """
.......Y.....
......YYY....
.....YYYYY...
.......y.....
......RRR....
CCCCCRRWRR...
......RRR....
.......y.....
.....YYYYY...
......YYY....
.......Y.....
""", """
..WWWWWW..
.WWWWWWWW.
wWWWWWWWWW
wWkkWWkkWW
wWkkWWkkWW
wwWWWkWWWw
..WWWWWW..
..WkWWkW..
"""]


def walk(body, feet):
    """Four frames of 16 by 18, with a bob and a shadow."""
    frames = []
    for index, row in enumerate(feet):
        figure = Picture.of(body + row + " " + (row if feet is not GHOST_HEM else "")).outlined()
        frames.append(Picture(16, 18).stamp(shadow(14, 5), 1, 13).stamp(figure, 1, 1 - index % 2))
    return frames


def centred(picture):
    return Picture(16, 16).stamp(picture, (16 - picture.width) // 2, (16 - picture.height) // 2)


def health_bar(filled):
    shades = "Gg" if filled > 14 else "Yy" if filled > 6 else "Rr"

    def paint(x, y):
        if x in (0, 24) or y in (0, 4):
            return CLEAR if x in (0, 24) and y in (0, 4) else color(0x14121F, 200)
        return PALETTE[shades[y > 1]] if x <= filled else color(0x14121F, 130)
    return Picture(25, 5, paint)


def puff(age):
    def paint(x, y):
        angle = math.atan2(y - 7.5, x - 7.5)
        radius = math.hypot(x - 7.5, y - 7.5) * (1 + 0.12 * math.sin(6 * angle))
        return PALETTE["WWCPp"[age]] if age * 2 - 2 < radius < 4.2 + age * 0.8 else CLEAR
    return Picture(16, 16, paint)


def flame(moment):
    def paint(x, y):
        sway = math.sin(y * 0.8 + moment * math.pi / 2) * (10 - y) * 0.12
        heat = min(y + moment % 2, 2 * (11 - y) + 4) * 0.48 - abs(x - 3.5 - sway)
        return PALETTE["WYyR"[max(0, 3 - int(heat * 1.1))]] if heat > 0.2 else CLEAR
    return Picture(8, 10, paint)


def vignette(x, y):
    distance = math.hypot((x - 47.5) / 48, (y - 26.5) / 27)
    return (255, 255, 255, int(200 * min(1, max(0, distance - 0.45) / 0.95) ** 1.5))


def pictures():
    monsters = (walk(SKELETON, SKELETON_LEGS) + walk(GHOUL, GHOUL_LEGS) + walk(GHOST, GHOST_HEM)
                + walk(IMP, IMP_LEGS))
    return {
        "hero": sheet(walk(HERO, HERO_LEGS), 4),
        "monsters": sheet(monsters, 4),
        "dagger": Picture.of(DAGGER).outlined(),
        "icons": sheet([centred(Picture.of(icon).outlined()) for icon in ICONS], len(ICONS)),
        "health_bar": sheet([health_bar(filled) for filled in range(24)], 1),
        "puff": sheet([puff(age) for age in range(5)], 5),
        "flame": sheet([flame(moment) for moment in range(4)], 4),
        "vignette": Picture(96, 54, vignette),
    }
