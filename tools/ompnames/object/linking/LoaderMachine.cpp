//===- LoaderMachine.cpp - How this machine's processor steers the loader -===//
//
// `LD_DEBUG=libs` makes glibc print the same list.
//
//===----------------------------------------------------------------------===//

#include "object/linking/Loader.h"
#include "llvm/Support/VersionTuple.h"
#include <gnu/libc-version.h>
#include <sys/auxv.h>

namespace ompnames::object {

#ifdef __x86_64__
/// The N of x86-64-vN, by the features that come last in each; 0 elsewhere.
static unsigned x86Level() {
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
    return 1;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("fma"))
    return 2;
  if (!__builtin_cpu_supports("avx512vl") ||
      !__builtin_cpu_supports("avx512bw"))
    return 3;
  return 4;
}

/// Only for Intel's processors does glibc refine what the kernel says.
static unsigned intelLevel() {
  return __builtin_cpu_is("intel") ? x86Level() : 0;
}
#else
static unsigned x86Level() { return 0; }
static unsigned intelLevel() { return 0; }
#endif

std::string loaderPlatform() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is the interface.
  const auto *Name = reinterpret_cast<const char *>(getauxval(AT_PLATFORM));
  return intelLevel() >= 3 ? "haswell" : Name ? Name : "";
}

std::vector<std::string> loaderSubfolders() {
  llvm::VersionTuple Glibc;
  (void)Glibc.tryParse(gnu_get_libc_version());
  std::vector<std::string> Folders;
  if (Glibc >= llvm::VersionTuple(2, 33)) {
    for (unsigned Level = x86Level(); Level > 1; --Level)
      Folders.push_back("glibc-hwcaps/x86-64-v" + std::to_string(Level) + "/");
    if (!x86Level())
      Folders.push_back("glibc-hwcaps/" + loaderPlatform() + "/");
  }

  // Older loaders try every selection of these, in the order of a count down.
  std::vector<std::string> Parts;
  if (Glibc < llvm::VersionTuple(2, 37)) {
    Parts = {"tls", loaderPlatform()};
    if (intelLevel() == 4)
      Parts.emplace_back("avx512_1");
    if (x86Level())
      Parts.emplace_back("x86_64");
  }
  for (unsigned Selection = 1U << Parts.size(); Selection--;) {
    std::string &Folder = Folders.emplace_back();
    for (size_t Index = 0; Index != Parts.size(); ++Index)
      if (Selection >> (Parts.size() - 1 - Index) & 1)
        Folder += Parts[Index] + "/";
  }
  return Folders;
}

} // namespace ompnames::object
