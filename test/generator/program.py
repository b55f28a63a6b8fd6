"""Turns a seed into a program: its sources, its flags and how it is linked."""

from dataclasses import dataclass, field, replace
from random import Random

from linking import LINKINGS, ONE_UNIT, Linking, Unit
from nests import NEST, random_nest
from recipe import PARENTS, PRELUDE, Recipe, Snippet, choose_parent
from side_layouts import TRAILING, harmful_layouts
from sides import HARMFUL, HARMLESS
from templates import TEMPLATES
from variants import VARIANTS

# Starting the compiler costs as much as a dozen regions do.
RECIPES_PER_PROGRAM = [(VARIANTS, 6), (TEMPLATES, 3), (HARMLESS, 2)]
OPTIMISATIONS = ["-O0", "-O2"]
NESTS_PER_ROUND = 5

UNIT_ENDING = """\
#ifdef __cplusplus
extern "C" {
#endif
void report(const char *, unsigned), enrol(void (*)(void));
#ifdef ENTRY
void RUN(void) {
#else
static void run(void) {
#endif
  report("unit", UNIT);
$calls}
#ifdef ENTRY
void ENTRY(void) { RUN(); }
#else
__attribute__((constructor)) static void start(void) { enrol(run); }
#endif
#ifdef __cplusplus
}
#endif
"""

# The second round shows whether each unit kept its own state.
MAIN = """\
int printf(const char *, ...);
static void (*units[2])(void);
static int count;
void report(const char *label, unsigned value) { printf("%s: %u\\n", label, value); }
void enrol(void (*unit)(void)) { units[count++] = unit; }
int main(void) {
$enrolments  for (int i = 0; i < 2 * count; ++i)
    units[i % count]();
}
"""


@dataclass(frozen=True)
class Program:
    linking: Linking
    cxx: bool
    optimisation: str
    absolute_paths: bool
    snippets: list[Snippet]
    modules: bool = False
    module_snippets: list[Snippet] = field(default_factory=list)

    def source_of(self, unit: Unit) -> str:
        return f"src/{unit.folder}/unit.{'cpp' if self.cxx else 'c'}".replace("/./", "/")

    def files(self) -> dict[str, str]:
        every_snippet = self.module_snippets + self.snippets
        entries = self.linking.entries
        enrolments = "".join(f"  void {entry}(void);\n  enrol({entry});\n" for entry in entries)
        files = {"src/main.c": MAIN.replace("$enrolments", enrolments), "src/prelude.h": PRELUDE}
        for snippet in every_snippet:
            files.update({f"src/{name}": text for name, text in snippet.files().items()})

        source = '#include "prelude.h"\n'
        if self.modules:
            # Clang builds a module for its own header, though that has no region.
            source += "#include <stddef.h>\n"
        if self.module_snippets:
            files["src/module.modulemap"] = 'module regions { header "regions.h" export * }\n'
            files["src/regions.h"] = source + "".join(s.source() for s in self.module_snippets)
            source += '#include "regions.h"\n'
        source += "".join(snippet.source() for snippet in self.snippets)
        source += UNIT_ENDING.replace("$calls", "".join(s.call() for s in every_snippet))
        return files | {self.source_of(unit): source for unit in self.linking.units}

    def features(self) -> set[str]:
        features = {self.linking.name, "c++" if self.cxx else "c", self.optimisation}
        features.add("absolute-paths" if self.absolute_paths else "relative-paths")
        if self.modules:
            features.add("modules")
        if self.module_snippets:
            features.add("regions-in-module")
        for snippet in self.module_snippets + self.snippets:
            features |= {snippet.recipe.name, snippet.parent.name}
        return features

    def without(self, recipes: set[str]) -> "Program":
        return replace(
            self,
            snippets=[s for s in self.snippets if s.recipe.name not in recipes],
            module_snippets=[s for s in self.module_snippets if s.recipe.name not in recipes],
        )


def every_feature(major: int) -> set[str]:
    features = {"c", "c++", "absolute-paths", "relative-paths", NEST, *OPTIMISATIONS}
    features |= {"modules", "regions-in-module"}
    features |= {parent.name for parent in PARENTS}
    features |= {linking.name for linking in linkings_for(major)}
    for recipes, _ in RECIPES_PER_PROGRAM:
        features |= {recipe.name for recipe in recipes}
    return features


def unknown_features(names: set[str]) -> set[str]:
    per_side = HARMFUL + TRAILING + harmful_layouts(Random(0))
    known = {item.name for item in LINKINGS} | {recipe.name for recipe in per_side}
    return names - known - every_feature(major=14)


def linkings_for(major: int) -> list[Linking]:
    return [linking for linking in LINKINGS if linking.oldest_clang <= major]


def deal(recipes: list[Recipe], count: int, seed: int) -> list[Recipe]:
    """Consecutive seeds go round a deck, which is shuffled again every so often."""
    deck = Random(seed // len(LINKINGS)).sample(recipes, len(recipes))
    return [deck[(seed * count + card) % len(deck)] for card in range(count)]


def random_program(seed: int, major: int) -> Program:
    random = Random(seed)
    linking = LINKINGS[seed % len(LINKINGS)]
    if linking.oldest_clang > major:
        linking = Random(seed).choice(linkings_for(major))
    cxx = random.random() < 0.7
    optimisation = random.choice(OPTIMISATIONS)
    absolute_paths = random.random() < 0.5
    modules = random.random() < 0.2
    module_size = random.choice([0, 2, 2]) if modules else 0

    recipes = [recipe for deck, count in RECIPES_PER_PROGRAM for recipe in deal(deck, count, seed)]
    random.shuffle(recipes)
    if random.random() < 0.5:
        recipes.append(random_nest(random, cxx, harmless=True))
    if linking.recipe and linking.recipe not in recipes:
        recipes.append(linking.recipe)
    recipes = [recipe for recipe in recipes if cxx or not recipe.needs_cxx]

    snippets = []
    for index, recipe in enumerate(recipes):
        may_be_strong = bool(linking.entries) and index >= module_size
        parent = choose_parent(random, recipe, cxx, may_be_strong)
        snippets.append(Snippet(recipe, parent, index, random.randrange(1, 1000)))
    return Program(
        linking,
        cxx,
        optimisation,
        absolute_paths,
        snippets=snippets[module_size:],
        modules=modules,
        module_snippets=snippets[:module_size],
    )


def per_side_program(seed: int) -> Program:
    """A program with one difference between the sides; consecutive seeds take each in turn."""
    random = Random(seed)
    prefers_cxx = random.random() < 0.5
    recipes = HARMLESS + HARMFUL + TRAILING + harmful_layouts(random)
    for harmless in [True, False] * NESTS_PER_ROUND:
        recipes.append(random_nest(random, prefers_cxx, harmless))
    recipe = recipes[seed % len(recipes)]
    cxx = recipe.needs_cxx or prefers_cxx
    parent = choose_parent(random, recipe, cxx, may_be_strong=True)
    return Program(
        ONE_UNIT,
        cxx,
        random.choice(OPTIMISATIONS),
        absolute_paths=False,
        snippets=[Snippet(recipe, parent, 0, random.randrange(1, 1000))],
    )
