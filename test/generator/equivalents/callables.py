"""Steps that reach a region in a template as lambdas or as objects of a class."""

from equivalents.draft import Draft, Sides
from equivalents.operands import Operand
from equivalents.routes import offload
from equivalents.steps import Step

ATTRIBUTES = ["", "__attribute__((always_inline))", "__attribute__((noinline))"]


def define_launcher(draft: Draft) -> str:
    statement = "a[i] = step(a[i]);"
    clauses = draft.random.choice(["", " firstprivate(step)", " map(to : step)"])
    body = offload(draft, [Sides(statement, statement)], clauses)
    head = "template <class Step> void {}(unsigned *a, Step step) {{"
    name = "forall@"
    draft.declare(head.format(name), body, "}")
    for _ in range(draft.choose("templates", {"one": 0, "two": 1, "three": 2})):
        inner, name = name, draft.new_name("launch")
        argument = draft.choose(
            "passed",
            {
                "as-it-is": "step",
                "in-lambda": "[step](unsigned y) { return step(y); }",
                "in-class": f"{name}box<Step>{{step}}",
            },
        )
        draft.declare(
            f"template <class Step> struct {name}box {{",
            "Step step;\nunsigned operator()(unsigned y) const { return step(y); }\n};",
            f"{head.format(name)} {inner}(a, {argument}); }}",
        )
    return name


def spell_function(draft: Draft, head: str, result: Sides, tail: str = "") -> str:
    """A lambda or a class. The attributes go between the head and the body."""
    bodies = Sides(*(f"{{ return {value}; }}{tail}" for value in (result.host, result.device)))
    shared_body = f"{{ return {result.by_macro()}; }}{tail}"
    split = draft.pick("ifdef", "none", "attribute", "body", "whole")
    if split == "attribute":
        attributes = draft.two_of(ATTRIBUTES)
        heads = Sides(f"{head} {attributes.host}", f"{head} {attributes.device}")
        return heads.by_ifdef() + shared_body
    if split == "body":
        return head + bodies.by_ifdef()
    if split == "whole":
        return Sides(f"{head} {bodies.host}", f"{head} {bodies.device}").by_ifdef()
    return f"{head} {shared_body}"


def call_with_lambda(draft: Draft, launcher: str, step: Step, operand: Operand) -> str:
    parameter = draft.choose("lambda", {"ordinary": "unsigned y", "generic": "auto y"})
    result = step.spell(draft, "y", operand.term)
    head = f"[=]({parameter})"
    if draft.pick("name", "named", "unnamed") == "unnamed":
        return f"{launcher}(a, {spell_function(draft, head, result)});"
    name = draft.new_name("body")
    return f"{spell_function(draft, f'auto {name} = {head}', result, ';')}\n{launcher}(a, {name});"


def call_with_object(draft: Draft, launcher: str, step: Step, operand: Operand) -> str:
    name = draft.new_name("functor")
    # A class captures nothing, so the host puts a local operand in a member.
    member, term = (operand.term, "held") if operand.is_local else ("0", operand.term)
    head = f"struct {name} {{ unsigned held; unsigned operator()(unsigned y) const"
    definition = spell_function(draft, head, step.spell(draft, "y", term), " };")
    call = f"{launcher}(a, {name}{{unsigned({member})}});"
    if draft.pick("class", "local", "global") == "local":
        return f"{definition}\n{call}"
    draft.declare(definition)
    return call


def launch(draft: Draft, steps: list[Step], operand: Operand) -> str:
    launcher = define_launcher(draft)
    callers = [call_with_lambda, call_with_lambda, call_with_object]
    return "\n".join(draft.random.choice(callers)(draft, launcher, s, operand) for s in steps)
