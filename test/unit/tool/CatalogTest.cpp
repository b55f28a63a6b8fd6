//===- CatalogTest.cpp - Joining entries with their origins ---------------===//

#include "object/Catalog.h"
#include "gtest/gtest.h"

namespace ompnames::object {

TEST(Catalog, MergesRepeatsAndPrefersTheManifestsParent) {
  const char *Labelled = "__omp_offloading_80000001_2_axpy_l3";
  HostFile File({});
  File.Tables = {
      {Compiler::Clang,
       true,
       {{EntryKind::Variable, "count", 1},
        {EntryKind::Kernel, Labelled, 2},
        {EntryKind::Kernel, Labelled, 2},
        {EntryKind::Kernel, "__omp_offloading_1_2__Z1gv_l9_1", 3}},
       {}},
      {Compiler::Gcc, true, {{EntryKind::Kernel, "h._omp_fn.0", 4}}, {}}};
  File.Manifests = {
      {2,
       "unit",
       {{EntryKind::Kernel, Labelled, "_Z1fi", {{"a.c", 3, 1}, {}, {}}}}}};
  Catalog Items({&File});
  Items.demangleParents();

  std::vector<std::string> Rows;
  for (const Item &Each : Items.itemsOf(File))
    Rows.push_back((Each.Index ? std::to_string(*Each.Index) : "-") + " " +
                   Each.ReadableParent + " " + Each.site());
  EXPECT_EQ(Rows, (std::vector<std::string>{"- count ", "0 f(int) a.c:3:1",
                                            "1 g() line 9", "2 h "}));
}

} // namespace ompnames::object
