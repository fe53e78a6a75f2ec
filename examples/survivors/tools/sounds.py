"""A small synthesiser, the effects and the music."""
import io
import math
import random
import wave

RATE = 16000
_dice = random.Random(3)


def pulse(phase):
    return 0.5 * (math.sin(math.tau * phase) + 0.5 * math.sin(2 * math.tau * phase)
                  + 0.35 * math.sin(3 * math.tau * phase) + 0.15 * math.sin(5 * math.tau * phase))


def triangle(phase):
    return 4 * abs(phase % 1 - 0.5) - 1


def noise(_):
    return _dice.random() * 2 - 1


def hertz(note):
    return 440 * 2 ** ((note - 69) / 12)


def tone(shape, seconds, start=0, end=None, volume=1, decay=2):
    """Glides from the pitch `start` to `end`, and dies away."""
    count, phase, samples = int(seconds * RATE), 0, []
    for index in range(count):
        age = index / count
        phase += (start if end is None else start + (end - start) * age) / RATE
        samples.append(shape(phase) * volume * min(1, index / 48) * (1 - age) ** decay)
    return samples


def mix(parts, loop=None):
    """Of (seconds, samples). With `loop`, what rings past that time comes round to the start."""
    length = int(loop * RATE) if loop else max(int(at * RATE) + len(part) for at, part in parts)
    mixed = [0.0] * length
    for at, part in parts:
        for index, sample in enumerate(part, int(at * RATE)):
            mixed[index % length] += sample
    return mixed


def run(notes, gap, seconds):
    return mix([(index * gap, tone(pulse, seconds, hertz(note))) for index, note in enumerate(notes)])


def music():
    """Sixteen bars in D minor. A melody note is (pitch, eighths), and pitch 0 is a rest."""
    eighth = 0.2
    minor, major = (0, 3, 7), (0, 4, 7)
    chords = [(50, minor), (46, major), (43, minor), (45, major)] * 2
    chords += [(46, major), (48, major), (50, minor), (50, minor), (43, minor), (46, major), (45, major),
               (45, major)]
    melody = [(74, 3), (69, 1), (74, 2), (77, 2), (77, 3), (76, 1), (74, 4), (70, 3), (74, 1), (79, 2),
              (77, 2), (76, 4), (73, 2), (69, 2), (74, 3), (77, 1), (81, 4), (82, 3), (81, 1), (77, 4),
              (79, 2), (77, 1), (76, 1), (74, 2), (70, 2), (69, 6), (0, 2), (77, 2), (77, 1), (79, 1),
              (82, 4), (79, 2), (79, 1), (81, 1), (84, 4), (81, 3), (79, 1), (77, 2), (76, 2), (74, 6),
              (0, 2), (79, 3), (77, 1), (74, 4), (77, 3), (74, 1), (70, 4), (73, 2), (76, 2), (79, 2),
              (76, 2), (73, 6), (0, 2)]
    parts, beat = [], 0
    for note, eighths in melody:
        if note:
            for delay, volume in ((0, 0.4), (1.5, 0.12)):
                voice = tone(pulse, eighths * eighth * 1.1, hertz(note - 12), volume=volume, decay=0.8)
                parts.append(((beat + delay) * eighth, voice))
        beat += eighths
    for bar, (root, chord) in enumerate(chords):
        for step in range(8):
            at = (bar * 8 + step) * eighth
            parts.append((at, tone(triangle, eighth, hertz(root - 12 * (step % 4 != 3)), volume=0.45, decay=1)))
            for half in range(2):
                note = root + 24 + chord[(step * 2 + half) % 3]
                parts.append((at + half * eighth / 2, tone(triangle, 0.12, hertz(note), volume=0.1)))
            if step % 4 == 0:
                parts.append((at, tone(triangle, 0.14, 130, 30, 0.6)))
            parts.append((at, tone(noise, 0.13, volume=0.22, decay=3) if step % 4 == 2
                          else tone(noise, 0.03, volume=0.06)))
    return mix(parts, len(chords) * 8 * eighth)


def clips():
    return {
        "throw": mix([(0, tone(noise, 0.1, volume=0.4)), (0, tone(triangle, 0.12, 1100, 350, 0.6))]),
        "hit": mix([(0, tone(noise, 0.04)), (0, tone(pulse, 0.08, 420, 160))]),
        "death": mix([(0, tone(noise, 0.16, volume=0.5)), (0, tone(pulse, 0.22, 300, 50))]),
        "hurt": mix([(0, tone(noise, 0.08, volume=0.6)), (0, tone(pulse, 0.2, 150, 70, decay=1))]),
        "click": run([76, 83], 0.04, 0.08),
        "level_up": run([74, 78, 81, 86, 90], 0.07, 0.45),
        "game_over": run([62, 58, 55, 49, 38], 0.22, 0.8),
        "music": music(),
    }


def wav(samples):
    peak = max(map(abs, samples))
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 1, RATE, 0, "NONE", ""))
        file.writeframes(bytes(128 + round(sample / peak * 120) for sample in samples))
    return output.getvalue()
