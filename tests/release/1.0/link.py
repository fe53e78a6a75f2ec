"""Replays link/*.txt, transcripts of protocol version 1: link.py VITRINE GAME.

A transcript starts with `run game`, and this script is then the console of release 1.0; or with
`run vitrine WORDS`, and it is the game. Each line after that is `game KIND FIELDS` or
`console KIND FIELDS`. This script sends its own side's lines. For the other side's, it waits for a
frame that starts with those bytes, since later versions may add frames and fields.
`prints TEXT` is what vitrine must print before it ends with status 0.

    0a1f       bytes              "text"   its length, then its bytes
    nonce      32 random bytes    proof    the sender's HMAC of the token
    $name      a uint, which is any at first, and the same from then on
    _ _text _8 any uint, any text, any 8 bytes
    @FILE      the bytes of files/FILE     records:FILE   those of a .vrec's records, as `bytes`
"""
import hmac
import os
import pathlib
import re
import shlex
import socket
import struct
import subprocess
import sys
import tempfile
import time

HERE = pathlib.Path(__file__).resolve().parent
MAGIC = b"VITRINE\n"
TOKEN = "open sesame"
PATIENCE = 90
UINT = rb"[\x80-\xff]*[\x00-\x7f]"


def uint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + uint(number >> 7)


class Link:
    def __init__(self, connection):
        connection.settimeout(PATIENCE)
        self.connection, self.stream = connection, connection.makefile("rb")
        self.greeted = False
        self.waiting = []
        self.known = {}
        connection.sendall(MAGIC)

    def bytes_of(self, word, sender):
        if word[0] == '"':
            return uint(len(word) - 2) + word[1:-1].encode()
        if word[0] == "$":
            return self.known[word]
        if word[0] == "@":
            return (HERE / "files" / word[1:]).read_bytes()
        if word.startswith("records:"):
            records = (HERE / "files" / word[8:]).read_bytes()[16:-32]
            return uint(len(records)) + records
        if word == "nonce":
            return self.known.setdefault(sender, bytes(range(32)))
        if word == "proof":
            message = sender.encode() + self.known["game"] + self.known["console"]
            return hmac.digest(TOKEN.encode(), message, "sha256")
        return bytes.fromhex(word)

    def matches(self, words, sender, payload):
        learned = {}
        for word in words:
            if word == "_" or (word[0] == "$" and word not in self.known):
                size = len(re.match(UINT + b"|", payload)[0]) or 1
                learned[word] = payload[:size]
            elif word == "_text":
                size = 1 + payload[0] if payload else 1
            elif word == "_8":
                size = 8
            elif word == "nonce":
                size, learned[sender] = 32, payload[:32]
            else:
                wanted = self.bytes_of(word, sender)
                size = len(wanted)
                if not payload.startswith(wanted):
                    return False
            if len(payload) < size:
                return False
            payload = payload[size:]
        self.known.update(learned)
        return True

    def send(self, sender, kind, words):
        payload = b"".join(self.bytes_of(word, sender) for word in words)
        self.connection.sendall(struct.pack("<II", len(payload), kind) + payload)

    def receive(self):
        if not self.greeted:
            if self.stream.peek(1)[:1] == b"{":
                while self.stream.read(1) not in b"}":
                    pass
            assert self.stream.read(8) == MAGIC
            self.greeted = True
        size, kind = struct.unpack("<II", self.stream.read(8))
        self.waiting.append((kind, self.stream.read(size)))

    def expect(self, sender, kind, words):
        deadline, at = time.monotonic() + PATIENCE, 0
        while time.monotonic() < deadline:
            if at == len(self.waiting):
                self.receive()
            if self.waiting[at][0] == kind and self.matches(words, sender, self.waiting[at][1]):
                del self.waiting[at]
                return
            at += 1
        raise TimeoutError


def play(lines, link, own_side, program):
    printed = None
    for line in lines:
        if line.startswith("prints "):
            printed = printed or program.communicate(timeout=PATIENCE)
            assert program.returncode == 0 and line[7:] in printed[0], (line, printed)
            continue
        sender, kind, *words = re.findall(r'"[^"]*"|\S+', line)
        try:
            (link.send if sender == own_side else link.expect)(sender, int(kind), words)
        except (OSError, struct.error):
            for other, payload in link.waiting[-40:]:
                print("unmatched:", other, payload[:90].hex(" "))
            print("at the line:", line)
            raise


def replay(path, vitrine, game, scratch):
    print(path.name)
    first, *lines = [line for line in path.read_text().splitlines() if line and line[0] != "#"]
    variables = {**os.environ, "VITRINE_TOKEN": TOKEN}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        if first == "run game":
            variables["VITRINE_CONSOLE"] = f"127.0.0.1:{listener.getsockname()[1]}"
            command = [game]
        else:
            command = [vitrine, *shlex.split(first)[2:], "--listen", "127.0.0.1:0"]
        program = subprocess.Popen(command, env=variables, cwd=scratch, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        try:
            if first == "run game":
                listener.settimeout(PATIENCE)
                own_side, connection = "console", listener.accept()[0]
            else:
                port = re.fullmatch(r"listening on 127\.0\.0\.1:(\d+)\n", program.stderr.readline())[1]
                own_side, connection = "game", socket.create_connection(("127.0.0.1", int(port)))
            with connection:
                play(lines, Link(connection), own_side, program)
        finally:
            program.kill()
            program.wait()


if __name__ == "__main__":
    transcripts = sorted((HERE / "link").glob("*.txt"))
    assert transcripts
    with tempfile.TemporaryDirectory() as folder:
        for transcript in transcripts:
            replay(transcript, *map(os.path.abspath, sys.argv[1:3]), folder)
