"""Drives the C API from Python. The arguments are the library's path and, if built, the console's."""
import ctypes as c
import json
import os
import subprocess
import sys
import tempfile
import time


class Field(c.Structure):
    _fields_ = [("struct_size", c.c_size_t), ("name", c.c_char_p), ("type", c.c_void_p),
                ("min", c.c_double), ("max", c.c_double), ("unit", c.c_char_p),
                ("tooltip", c.c_char_p)]


class ComponentOptions(c.Structure):
    _fields_ = [("struct_size", c.c_size_t), ("name", c.c_char_p), ("fields", c.POINTER(Field)),
                ("field_count", c.c_size_t), ("role", c.c_int32), ("flags", c.c_uint32)]


class Term(c.Structure):
    _fields_ = [("component", c.c_uint32), ("use", c.c_int32), ("target", c.c_uint64)]


class ProbeOptions(c.Structure):
    _fields_ = [("struct_size", c.c_size_t), ("address", c.c_char_p), ("name", c.c_char_p),
                ("world", c.c_char_p), ("token", c.c_char_p), ("crash_file", c.c_char_p),
                ("recorder_memory", c.c_size_t), ("flags", c.c_uint32)]


FLOAT, WRITE = 11, 1
library = c.CDLL(sys.argv[1])
library.vitrine_last_error.restype = c.c_char_p
library.vitrine_builtin_type.restype = c.c_void_p


def call(name, *arguments):
    if getattr(library, "vitrine_" + name)(*arguments) != 0:
        raise RuntimeError(library.vitrine_last_error().decode())


@c.CFUNCTYPE(None, c.c_void_p, c.c_size_t, c.c_void_p, c.POINTER(c.POINTER(c.c_float)))
def heal(_context, rows, _entities, columns):
    for row in range(rows):
        columns[0][row] += 1.5


world, query, entity, health = c.c_void_p(), c.c_void_p(), c.c_uint64(), c.c_uint32()
call("world_create", c.byref(world))
hp = Field(c.sizeof(Field), b"hp", library.vitrine_builtin_type(FLOAT))
options = ComponentOptions(c.sizeof(ComponentOptions), b"Health", c.pointer(hp), 1)
call("define", world, c.byref(options), c.byref(health))
call("spawn", world, c.byref(entity))
call("add", world, entity, health)
call("set_number", world, entity, health, b"hp", c.c_double(10))
call("query_create", world, c.byref(Term(health, WRITE)), c.c_size_t(1), c.byref(query))
call("query_run", query, heal, None)

value = c.c_double()
call("get_number", world, entity, health, b"hp", c.byref(value))
assert value.value == 11.5, value
try:
    call("get_number", world, entity, health, b"mana", c.byref(value))
    sys.exit("a missing field was read")
except RuntimeError as error:
    assert "no field mana" in str(error), error
call("query_destroy", query)


def serve(*words):
    """Runs frames until a command of the console has done its work on this World."""
    command = [sys.argv[2], *words, "--listen", "127.0.0.1:0", "--timeout", "60"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as console:
        address = console.stdout.readline().split(b"listening on ")[1].split()[0]
        call("probe_attach", world, c.byref(ProbeOptions(c.sizeof(ProbeOptions), address)))
        while console.poll() is None:
            call("end_frame", world)
            time.sleep(0.005)
        assert console.returncode == 0, console.stdout.read()
    call("probe_detach", world)


if len(sys.argv) > 2:
    os.environ.pop("VITRINE_CONSOLE", None)  # It would override the address.
    with tempfile.TemporaryDirectory() as folder:
        serve("capture", "-o", folder + "/world.json")
        with open(folder + "/world.json", encoding="utf-8") as file:
            assert '{"hp": 11.5}' in json.dumps(json.load(file))
    serve("set", "Health", "Health.hp", "40")
    call("get_number", world, entity, health, b"hp", c.byref(value))
    assert value.value == 40, value
call("world_destroy", world)
