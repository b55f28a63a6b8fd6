//===- DebugLines.cpp - Where GCC's regions are written -------------------===//

#include "object/Catalog.h"
#include "object/format/Isolation.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace ompnames::object {

void Catalog::readDebugLines() {
  MapVector<const HostFile *, std::vector<Item *>> Wanted;
  for (Item &Kernel : Items)
    if (Kernel.Index && Kernel.Owner->Producer == Compiler::Gcc &&
        Kernel.File->IsLinked)
      Wanted[Kernel.File].push_back(&Kernel);
  for (const auto &Entry : Wanted) {
    StringRef Bytes = Entry.first->Bytes;
    if (!Entry.first->Elf.findSection(".debug_line"))
      continue;
    std::vector<std::string> Lines = runIsolated(Bytes.size(), [&](Reply Send) {
      auto Binary = expectedToOptional(
          llvm::object::ObjectFile::createELFObjectFile({Bytes, ""}));
      if (!Binary)
        return;
      auto Debug = DWARFContext::create(**Binary);
      for (const Item *Kernel : Entry.second) {
        std::optional<DILineInfo> At = Debug->getLineInfoForAddress(
            {Kernel->Host->Address},
            {DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath});
        Send(At ? At->FileName + ":" + utostr(At->Line) : "");
      }
    });
    for (auto [Kernel, Place] : zip(Entry.second, Lines)) {
      auto [File, Line] = StringRef(Place).rsplit(':');
      Kernel->DebugLine.File = File;
      to_integer(Line, Kernel->DebugLine.Line);
    }
  }
}

} // namespace ompnames::object
