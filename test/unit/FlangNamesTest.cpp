#include "ompnames/FlangNames.h"
#include "gtest/gtest.h"

namespace ompnames {

TEST(FlangNames, GivesScopesAndName) {
  EXPECT_EQ(demangleFortran("_QMheat_modPrelax"), "heat_mod::relax");
  EXPECT_EQ(demangleFortran("_QMmSsubFprivB1Ek"), "m::sub::priv::k");
  EXPECT_EQ(demangleFortran("_QMmECpi"), "m::pi");
  EXPECT_EQ(demangleFortran("_QFPinner"), "main::inner");
  EXPECT_EQ(demangleFortran("_QQmain"), "main");
  EXPECT_EQ(demangleProcedure("relax_"), "relax");
  EXPECT_EQ(demangleProcedure("_QMmPrelax_"), "m::relax_");
}

TEST(FlangNames, LeavesOtherNames) {
  for (const char *Name : {"", "_Q", "_QM", "_QMm", "_QP", "_QQclX2F", "relax_",
                           "_QMmEXdtXpair", "_Quick", "_QMmPa.b"})
    EXPECT_EQ(demangleFortran(Name), Name);
  EXPECT_EQ(demangleFortranIn("'_QMmEx', but not k__QMmPs_l5"),
            "'m::x', but not k__QMmPs_l5");
}

} // namespace ompnames
