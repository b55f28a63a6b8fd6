//===- Tripwire.cpp - Stop a kernel that reaches into a library's image ---===//

#include "dlink/clang/Tripwire.h"
#include "dlink/ElfEditor.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"

using namespace llvm;

namespace ompnames::dlink {

static constexpr StringLiteral Advice =
    "this is device code of a library from ompnames dlink; give one dlink that "
    "library and the objects that use it";

Expected<std::string> addTripwire(const Clang &Compiler,
                                  ArrayRef<Member> Members,
                                  std::string Registration) {
  Target Host{Compiler.Triple, ""};
  std::map<Target, const DeviceImage *> Models;
  std::set<StringRef> Names;
  for (const Member &Input : Members)
    for (const DeviceImage &Piece : Input.code()) {
      if (!Piece.Device.meet(Host) || Input.LinkedInto.empty())
        continue;
      Models.emplace(Piece.Device, &Piece);
      for (const Symbol &Each : Piece.Symbols)
        if (Each.Link == Linkage::Strong && !hasPrefix(Each.Name, "__omp_") &&
            !hasPrefix(Each.Name, "llvm."))
          Names.insert(Each.Name);
    }
  // Clang 14 takes no device code for a CPU from an archive.
  if (Names.empty() || Compiler.Abi.Packing != Container::OffloadBinary)
    return Registration;

  ReadGuard Guard(Registration.size());
  ElfFile Elf(Registration, Guard);
  ElfEditor Wire = ElfEditor::emptyLike(Elf);
  unsigned Section = Wire.addSection(
      Advice, ELF::SHT_PROGBITS, ELF::SHF_ALLOC | ELF::SHF_WRITE | ELF::SHF_TLS,
      StringRef("", 1));
  // Clang takes a member's code unasked if it defines a symbol that isn't
  // hidden.
  for (StringRef Name : Names)
    Wire.setType(Wire.addHiddenSymbol(Name, ELF::STB_WEAK, Section),
                 ELF::STT_TLS);
  std::string Object = std::move(Wire).write(), Binaries;
  for (const DeviceImage *Model : make_second_range(Models))
    Binaries += packOffloadBinary(
        {Model->Device,
         Object,
         true,
         1,
         0,
         {{"arch", Model->Properties.at("arch")}, {TripwireProperty, ""}}});

  Expected<ElfEditor> Edited = ElfEditor::copyOf(Elf);
  if (!Edited)
    return Edited.takeError();
  Edited->addOffloadBinaries(Binaries);
  return std::move(*Edited).write();
}

} // namespace ompnames::dlink
