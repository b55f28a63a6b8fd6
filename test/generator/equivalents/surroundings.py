"""What lies around a piece's regions: a wrapper, a function, and the way to that one's header."""

from equivalents.draft import Draft, Sides
from recipe import PARENTS, SIGNATURE, Parent

# `$statements` is `$body` without its `return`.
MORE_PARENTS = [
    Parent("member", f"struct owner@ {{ {SIGNATURE} }};", "owner@().step@", needs_cxx=True),
    Parent(
        "template-member",
        f"template <class> struct owner@ {{ {SIGNATURE} }};",
        "owner@<int>().step@",
        needs_cxx=True,
    ),
    Parent(
        "constructor",
        "struct owner@ { unsigned result; owner@(unsigned x) {\n$statements\nresult = x;\n} };\n"
        "static unsigned step@(unsigned x) { return owner@(x).result; }",
        needs_cxx=True,
    ),
    Parent(
        "c-with-other-parameter",
        "C_LINKAGE unsigned step@(BY_SIDE(unsigned, long) x) {\n$body}",
    ),
]


def wrap(draft: Draft, statements: str, may_add_lambda: bool) -> str:
    block = ("{", "}")
    wrappers = {"block": ("do { int started = 0; (void)started;", "} while (0);")}
    if draft.cxx:
        wrappers["if-constexpr"] = ("if constexpr (sizeof(int) > 1) {", "}")
    if draft.cxx and may_add_lambda:
        wrappers["timed-lambda"] = ("timed@([&] {", "});")
        wrappers["called-lambda"] = ("[&] {", "}();")
        draft.declare("template <class Work> void timed@(Work work) { work(); }")
    wrapper = draft.choose("wrapper", wrappers)
    host, device = draft.choose(
        "wrapped",
        {"host": (wrapper, block), "device": (block, wrapper), "both": (wrapper, wrapper)},
    )
    definitions = [f"#define BEGIN@ {begin}\n#define END@ {end}" for begin, end in (host, device)]
    draft.declare(Sides(*definitions).by_ifdef())
    return f"BEGIN@\n{statements}\nEND@"


def define_parent(draft: Draft, statements: str) -> tuple[str, str]:
    """Returns the definition, and the expression that names the function."""
    fitting = [parent for parent in PARENTS + MORE_PARENTS if draft.cxx or not parent.needs_cxx]
    parent = draft.choose("parent", {parent.name: parent for parent in fitting})
    text = parent.definition.replace("$body", "$statements\nreturn x;\n")
    text = text.replace("$statements", statements)
    if draft.random.random() < 0.2:
        draft.choices.append("parent-per-side")
        draft.silent = False
        text = draft.on_equal_lines(Sides(text, text))
    return text, parent.callee


def place(draft: Draft, source: str) -> str:
    """Returns what the piece's own header holds."""
    way = draft.pick("header", "own", "other-path", "symlink", "earlier-on-one-side")
    if way == "own":
        return source
    draft.files["library@.h"] = f"#pragma once\n{source}"
    if way != "earlier-on-one-side":
        return draft.include_by_two_paths("library@.h", way)
    draft.files["earlier@.h"] = '#include "library@.h"'
    return draft.two_of(['#include "earlier@.h"', ""]).by_ifdef() + '#include "library@.h"'
