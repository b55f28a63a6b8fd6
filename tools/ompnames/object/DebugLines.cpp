//===- DebugLines.cpp - Where GCC's regions are written -------------------===//

#include "object/Catalog.h"
#include "object/format/Isolation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace ompnames::object {

std::vector<std::string> findDebugLines(const HostFile &File,
                                        ArrayRef<const Item *> Kernels) {
  std::vector<std::string> Lines;
  if (File.IsLinked && !Kernels.empty() && File.Elf.findSection(".debug_line"))
    Lines = runIsolated(File.Bytes.size(), [&](Reply Send) {
      auto Binary = expectedToOptional(
          llvm::object::ObjectFile::createELFObjectFile({File.Bytes, ""}));
      if (!Binary)
        return;
      auto Debug = DWARFContext::create(**Binary);
      for (const Item *Kernel : Kernels) {
        std::optional<DILineInfo> At = Debug->getLineInfoForAddress(
            {Kernel->Host->Address},
            {DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath});
        Send(At && At->Line ? At->FileName + ":" + utostr(At->Line) : "");
      }
    });
  Lines.resize(Kernels.size());
  return Lines;
}

} // namespace ompnames::object
