"""GDB printers for vitrine::Entity and vitrine::World, and the command `info entity`.

They only read memory, so they work on core dumps too. Load with `source vitrine_gdb.py`.
"""

import gdb
import gdb.printing

NO_ENTITY = 2**64 - 1
# These mirror Record and EntityTable in vitrine/detail/core.hpp.
ROW_BITS = 16
CHUNK_BITS = 24
RECORD_PAGE_BITS = 14


def elements(vector):
    """Of a std::vector of libstdc++ or libc++."""
    try:
        first, last = vector["_M_impl"]["_M_start"], vector["_M_impl"]["_M_finish"]
    except gdb.error:
        first, last = vector["__begin_"], vector["__end_"]
    return [first[i] for i in range(int(last - first))]


def pointee(unique_pointer, type_name):
    """A std::unique_ptr with the default deleter is one plain pointer in every library."""
    pointer_type = gdb.lookup_type(f"vitrine::detail::ecs::{type_name}").pointer()
    return unique_pointer.address.cast(pointer_type.pointer()).dereference()


def text_of(string):
    try:
        return string["_M_dataplus"]["_M_p"].string(errors="replace")
    except gdb.error:
        return str(string).strip('"')


def state_of(world):
    """None where the library was built without debug information."""
    try:
        state_type = gdb.lookup_type("vitrine::detail::ecs::WorldState")
    except gdb.error:
        return None
    return world["core_"].cast(state_type.pointer()) if state_type.fields() else None


def split(entity):
    bits = int(entity["bits_"])
    return bits & 0xFFFFFFFF, bits >> 32


def place_of(world, entity):
    """The chunk and row of a living entity, or None."""
    index, generation = split(entity)
    table = world["core_"]["entities"]
    if index >= int(table["capacity"]):
        return None
    page, slot = divmod(index, 1 << RECORD_PAGE_BITS)
    rest, row = divmod(int(table["pages"][page][slot]["bits_"]), 1 << ROW_BITS)
    record_generation, chunk_id = divmod(rest, 1 << CHUNK_BITS)
    if record_generation != generation or chunk_id >= int(table["chunk_count"]):
        return None
    chunk = table["chunks"][chunk_id]
    return (chunk, row) if chunk["archetype"] else None


def table_components(chunk, row):
    """Each component with the address of its value, which is None for a tag."""
    column = 0
    for component in elements(chunk["archetype"]["components"]):
        size = int(component["size"])
        yield component, chunk["columns"][column] + row * size if size else None
        column += size != 0


def sparse_components(state, index):
    for component in elements(state["registry"]["sparse_sets"]):
        pool = pointee(component["sparse"], "SparseSet")
        words = elements(pool["members_"]["words_"])
        if index // 64 >= len(words) or not int(words[index // 64]) >> index % 64 & 1:
            continue
        if pool["is_tag_"]:
            yield component, None
            continue
        page, row = divmod(index, 1 << int(pool["slots_"].type.template_argument(1)))
        slot = elements(pool["slots_"]["pages_"])[page][row]
        yield component, slot.address if pool["in_slots_"] else slot


def describe(component, address):
    name = text_of(component["name"])
    if address is None:
        return name
    try:
        value = gdb.parse_and_eval(f"*({name}*){int(address)}").format_string(static_members=False)
    except gdb.error:
        value = f"<at {int(address):#x}>"
    return f"{name} = {value}"


class EntityPrinter:
    def __init__(self, entity):
        self._entity = entity

    def to_string(self):
        if int(self._entity["bits_"]) == NO_ENTITY:
            return "none"
        index, generation = split(self._entity)
        return f"#{index}v{generation}" if generation else f"#{index}"


class WorldPrinter:
    def __init__(self, world):
        self._core = world["core_"]
        self._state = state_of(world) if self._core else None

    def to_string(self):
        if not self._core:
            return "World (moved from)"
        count = int(self._core["entities"]["alive"])
        text = f"World of {count} {'entity' if count == 1 else 'entities'}"
        return text if self._state is None else f"{text} at frame {self._state['frame']}"

    def children(self):
        if self._state is None:
            return
        for owner in elements(self._state["graph"]["archetypes_"]):
            archetype = pointee(owner, "Archetype")
            chunks = elements(archetype["chunks"])[: int(archetype["used"])]
            if chunks:
                names = (text_of(each["name"]) for each in elements(archetype["components"]))
                yield f"[{', '.join(sorted(names))}]", sum(int(chunk["count"]) for chunk in chunks)


class InfoEntity(gdb.Command):
    """Show the components of a Vitrine entity.
Usage: info entity WORLD ENTITY"""

    def __init__(self):
        super().__init__("info entity", gdb.COMMAND_STATUS, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument, from_tty):
        words = gdb.string_to_argv(argument)
        if len(words) != 2:
            raise gdb.GdbError("Usage: info entity WORLD ENTITY")
        world, entity = map(self.evaluate, words, ("vitrine::World", "vitrine::Entity"))
        place = place_of(world, entity) if world["core_"] else None
        print(f"{EntityPrinter(entity).to_string()} is {'alive' if place else 'not alive'}")
        if not place:
            return
        state = state_of(world)
        if state is None:
            raise gdb.GdbError("To see its components, build Vitrine with debug information.")
        found = [*table_components(*place), *sparse_components(state, split(entity)[0])]
        for line in sorted(describe(component, address) for component, address in found):
            print(f"  {line}")

    @staticmethod
    def evaluate(expression, type_name):
        try:
            value = gdb.parse_and_eval(expression)
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None
        if value.type.strip_typedefs().code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF):
            value = value.referenced_value()
        if value.type.strip_typedefs().tag != type_name:
            raise gdb.GdbError(f"{expression} is not a {type_name}")
        return value


printers = gdb.printing.RegexpCollectionPrettyPrinter("vitrine")
printers.add_printer("Entity", "^vitrine::Entity$", EntityPrinter)
printers.add_printer("World", "^vitrine::World$", WorldPrinter)
gdb.printing.register_pretty_printer(gdb.current_objfile(), printers, replace=True)
InfoEntity()
