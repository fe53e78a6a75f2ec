"""Fails if docs/api.md lacks a public type, function or macro in the section of its header."""
import pathlib
import re
import sys

CHECKOUT = pathlib.Path(__file__).resolve().parents[3]
NOISE = re.compile(r'''//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\[\[.*?\]\]|^\#(?:\\\n|[^\n])*''',
                   re.S | re.M)
# What range-for needs, a hook that the reference has once, helpers of macros, and members_.
UNLISTED = re.compile(r"begin|end|End|Iterator|vitrine_describe|vitrine_options|static_assert|"
                      r"VITRINE_(\w+_H|DETAIL_\w+|GAME_EXPORT)|\w+_")


def declared_name(text):
    while (shorter := re.sub(r"<[^<>]*>", " ", text)) != text:
        text = shorter
    if re.search(r"\b(operator|friend|requires|std::hash)\b", text.split("(")[0]):
        return None
    found = (re.search(r"\b(?:struct|class|enum class|using) (\w+)(?![\w:])", text)
             or re.match(r"[^=(]*?(\w+)\s*\((?!\*)", text)
             or re.search(r"\bconstexpr\b[^=]*?(\w+)\s*(=|$)", text))
    return found and found[1]


def public_names(source):
    names = set(re.findall(r"^#define (\w+)", source, re.M))
    # For each open brace: whether the scope can be seen, and whether its current part is public.
    scopes = [[True, True]]
    for text, mark in re.findall(r"([^{};]*)([{};])", NOISE.sub(" ", source)):
        for access in re.findall(r"\b(public|private|protected):", text):
            scopes[-1][1] = access == "public"
        text = re.sub(r"\b(public|private|protected):|\btemplate\b|\brequires [^\n]*", " ", text)
        visible = all(scopes[-1])
        if mark == "}":
            scopes.pop()
            continue
        name = declared_name(text)
        record = re.search(r"(?<!enum )\b(struct|class) ([\w:]+)[^<>(),]*(<.*>)?\s*$", text, re.S)
        if visible and name and not (record and mark == ";"):
            names.add(name)
        if mark != "{":
            continue
        if space := re.search(r"\bnamespace ([\w:]+)", text):
            scopes.append([visible and space[1] == "vitrine", True])
        elif record and "(" not in text:
            # Query inherits most of its calls from a class in `detail`.
            shown = record[2] == "QueryBase" or (visible and name and not UNLISTED.fullmatch(name))
            scopes.append([bool(shown), record[1] == "struct"])
        else:
            scopes.append([False, False])
    return {name for name in names if not UNLISTED.fullmatch(name)} - {"QueryBase"}


def check_the_scanner():
    found = public_names("""
        #define MACRO 1
        namespace vitrine {
        class Elsewhere;
        namespace detail { void hidden(); }
        using Alias = void (*)(int);
        inline constexpr int limit = 3;
        enum class Choice : char { one };
        template <class T> class Thing : public Base<T> {
          void early();
         public:
          [[nodiscard]] std::function<void(int)> member(Options options = {}) const { inner(); }
          template <class U> requires std::is_enum_v<U>
          void constrained(U);  // comment()
          int field = call();
         private:
          struct State { void secret(); };
        };
        void free_function();
        }""".replace("        #", "#"))
    assert found == {"MACRO", "Alias", "limit", "Choice", "Thing", "member", "constrained", "free_function"}, found


def main():
    check_the_scanner()
    sections = re.split(r"^### ", (CHECKOUT / "docs/api.md").read_text(encoding="utf-8"), flags=re.M)[1:]
    include = CHECKOUT / "include/vitrine"
    missing = []
    for header in sorted([*include.glob("*.hpp"), *include.glob("engine/*.hpp"), include / "version.h"]):
        section = "".join(text for text in sections if f"`{header.name}`" in text.split("\n")[0])
        listed = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", section))))
        names = public_names(header.read_text(encoding="utf-8"))
        missing += [f"docs/api.md lacks {name} under {header.name}" for name in sorted(names - listed)]
    sys.exit("\n".join(missing) or 0)


main()
