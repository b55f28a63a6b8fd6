//===- GccBytecode.cpp - What GCC says of its intermediate language -------===//

#include "object/format/GccBytecode.h"

using namespace llvm;

namespace ompnames::object {

// A symbol is its name, the name of its comdat group, a byte for its kind and
// one for its visibility, and then its size and a slot.
std::vector<Symbol> readGccSymbols(const ElfFile &File, StringRef Kind,
                                   ReadGuard &Guard) {
  enum { Definition, WeakDefinition, Reference, WeakReference };
  constexpr unsigned FieldsSize = 14;
  std::vector<Symbol> Symbols;
  for (const ElfFile::Section &Sec : File.sections()) {
    if (StringRef Name = Sec.Name;
        !Name.consume_front(Kind) || !hasPrefix(Name, ".symtab"))
      continue;
    for (StringRef Rest = Sec.Contents;
         !Rest.empty() && Guard.charge(sizeof(Symbol));) {
      Symbol &Added = Symbols.emplace_back(Symbol{Guard.string(Rest, 0)});
      StringRef Group = Guard.string(Rest, Added.Name.size() + 1);
      Rest = Rest.substr(Added.Name.size() + Group.size() + 2);
      unsigned Stored = numberAt<uint8_t>(
          Guard.slice(Rest, 0, FieldsSize, "a symbol of GCC's"), 0);
      Rest = Rest.substr(FieldsSize);
      Added.IsOptional = Stored == WeakReference;
      Added.Link = Stored == Reference || Stored == WeakReference
                       ? Linkage::Undefined
                   : !Group.empty()       ? Linkage::Shared
                   : Stored == Definition ? Linkage::Strong
                                          : Linkage::Weak;
    }
  }
  return Symbols;
}

bool isOpenAcc(const ElfFile &File) {
  const ElfFile::Section *Options =
      File.findSection((GccDeviceBytecode + ".opts").str());
  return Options && Options->Contents.contains("'-fopenacc'");
}

} // namespace ompnames::object
