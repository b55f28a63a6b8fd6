"""Kinds of shared state that rest on addresses, which one image must keep as they are."""

from parting.state import START, Call, Kind, Sharing


def stored_by_owner(s: Sharing, statement: str) -> None:
    body = f"#pragma omp target\n  {{ {statement} }}\n  return 0;"
    s.calls.append(Call(s.define(s.owner, "store", body), 0, 0))


def function_pointer(s: Sharing) -> None:
    pointer = f"int (*{s.name})(int);"
    s.declare(
        f"static int {s.name}_add(int x) {{ return x + {START}; }}\n{pointer}", f"extern {pointer}"
    )
    stored_by_owner(s, f"{s.name} = {s.name}_add;")
    s.call_each(s.kernels(f"{s.name}(x)"))


def compared_function(s: Sharing) -> None:
    add = f"int {s.name}_add(int x)"
    s.declare(
        f"{add} {{ return x + {START}; }}\nlong {s.name};", f"{add};\nextern long {s.name};"
    )
    stored_by_owner(s, f"{s.name} = (long){s.name}_add;")
    s.call_each(s.kernels(f"{s.name}_add(x) * ({s.name} == (long){s.name}_add)"))


def table_of_functions(s: Sharing) -> None:
    steps = [f"static int {s.name}_{n}(int x) {{ return x + {n * START}; }}" for n in (0, 1)]
    table = f"static int (*const {s.name}_table[])(int) = {{{s.name}_0, {s.name}_1}};"
    call = f"int {s.name}(int x) {{ return {s.name}_table[x](x); }}"
    s.declare("\n".join([*steps, table, call]), f"int {s.name}(int);")
    s.call_each(s.kernels(f"{s.name}(x)"))


def virtual_call(s: Sharing) -> None:
    s.declare(
        f"struct {s.name}_base {{ virtual int add(int) = 0; }};\n"
        f"struct {s.name}_sum : {s.name}_base {{ int n = {START}; "
        "int add(int x) override { return n += x; } };\n"
        f"inline void *operator new(unsigned long, {s.name}_base *at) {{ return at; }}\n"
        f"inline long {s.name}[2];"
    )
    stored_by_owner(s, f"new (({s.name}_base *){s.name}) {s.name}_sum;")
    s.add_in_turn(s.kernels(f"(({s.name}_base *){s.name})->add(x)"))


def compared_constant(s: Sharing) -> None:
    s.declare(f"inline const int {s.name}_value = {START};\ninline const int *{s.name};")
    stored_by_owner(s, f"{s.name} = &{s.name}_value;")
    s.call_each(s.kernels(f"x + *{s.name} * ({s.name} == &{s.name}_value)"))


def large_table(s: Sharing) -> None:
    qualifier = s.random.choice(["const ", ""])
    table = f"static {qualifier}int table[300] = {{0, {START}}};"
    s.declare(f"int {s.name}(int x) {{ {table} return x + table[x]; }}", f"int {s.name}(int);")
    s.call_each(s.kernels(f"{s.name}(x)"))


def pointer_in_initialiser(s: Sharing) -> None:
    statics = f"static int n = {START}; static int *volatile at = &n;"
    s.declare(f"int {s.name}(int x) {{ {statics} return *at += x; }}", f"int {s.name}(int);")
    s.add_in_turn(s.kernels(f"{s.name}(x)"))


def namesakes(s: Sharing) -> None:
    """Each unit has a static of one name, which two of its kernels use."""
    s.declare(f"static int {s.name}(int x) {{ static int n = {START}; return n += x; }}")
    body = f"  int r;\n#pragma omp target map(from : r)\n  r = {s.name}(x);\n  return r;"
    for unit in s.units:
        s.value = START
        s.add_in_turn([s.define(unit, verb, body) for verb in ("left", "right")])


def constructed_object(s: Sharing) -> None:
    kind = f"struct {s.name}_type {{ int n; {s.name}_type(); }};"
    s.declare(
        f"{kind}\n{s.name}_type::{s.name}_type() : n({START}) {{}}\n{s.name}_type {s.name};",
        f"{kind}\nextern {s.name}_type {s.name};",
    )
    s.add_in_turn(s.kernels(f"{s.name}.n += x"))


def parallel_helper(s: Sharing) -> None:
    loop = f"#pragma omp parallel for reduction(+ : x)\nfor (int i = 0; i < {START}; i++) x++;"
    s.declare(f"int {s.name}(int x) {{\n{loop}\nreturn x; }}", f"int {s.name}(int);")
    s.call_each(s.kernels(f"{s.name}(x)"))


KINDS = [
    Kind(function_pointer),
    Kind(compared_function),
    Kind(table_of_functions),
    Kind(virtual_call, needs_cxx=True),
    Kind(compared_constant, needs_cxx=True),
    Kind(large_table),
    Kind(pointer_in_initialiser),
    Kind(namesakes),
    Kind(constructed_object, needs_cxx=True),
    Kind(parallel_helper),
]
