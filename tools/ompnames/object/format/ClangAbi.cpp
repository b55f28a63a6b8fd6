//===- ClangAbi.cpp - What each major version of Clang does ---------------===//

#include "object/format/ClangAbi.h"
#include "ompnames/ClangNames.h"

using namespace llvm;

namespace ompnames::object {

ClangAbi ClangAbi::forMajor(unsigned Major) {
  ClangAbi Abi;
  Abi.Major = Major;
  Abi.EntrySection = OldEntrySection;
  Abi.LinkTool = "clang-offload-wrapper";
  Abi.CpuLinkerOption = "-Xlinker";
  Abi.PairsByPosition = Abi.NeedsFixedTable = true;
  Abi.CpuLinkLacksStartFiles = Major == 15;
  if (Major >= 15) {
    Abi.Packing = Container::OffloadBinary;
    Abi.LinkTool = "clang-linker-wrapper";
    Abi.CpuLinkerOption = "-Xoffload-linker";
    // 15 has the order of a hash table, for which this is as good as any.
    Abi.SortsImages = true;
  }
  // 16 still does so if it is told to use its old plugins.
  if (Major >= 16) {
    Abi.PairsByPosition = false;
    Abi.HasJit = Abi.CpuLinkNeedsAllSymbols = true;
  }
  if (Major >= 17)
    Abi.CpuLinkerOption = "";
  if (Major >= 18) {
    Abi.NeedsFixedTable = false;
    Abi.RegistersInnerImage = Abi.KernelsTakeEnvironment = true;
  }
  Abi.ShowsRealFolder = Abi.LinkLoadsPlugins = Major >= 19;
  if (Major >= 20) {
    Abi.Entries = &NewEntry;
    Abi.DeviceLinkerRunsLto = Abi.HasOffloadPackage = true;
  }
  Abi.LoadsLastImage = Major <= 19;
  Abi.LoadsFirstImage = Major >= 21;
  if (Major >= 21)
    Abi.EntrySection = NewEntrySection;
  return Abi;
}

unsigned parseClangMajor(StringRef Banner) {
  StringRef Version = Banner.split("clang version ").second;
  unsigned Major = 0;
  return Version.consumeInteger(10, Major) ? 0 : Major;
}

} // namespace ompnames::object
