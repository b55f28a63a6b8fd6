//===- Entries.cpp - The offload entries of a module ----------------------===//

#include "ir/Entries.h"
#include "ir/Rename.h"
#include "ompnames/ClangNames.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

StringRef OffloadEntry::name() const {
  const auto *Text = dyn_cast<ConstantDataArray>(NameString->getInitializer());
  return Text ? Text->getAsCString() : "";
}

std::vector<OffloadEntry> findEntries(Module &Code) {
  std::vector<OffloadEntry> Entries;
  for (GlobalVariable &Record : Code.globals()) {
    if (!Record.hasInitializer() || (Record.getSection() != OldEntrySection &&
                                     Record.getSection() != NewEntrySection))
      continue;
    // In every layout the address and the name are the first two pointers.
    SmallVector<Value *, 3> Pointers;
    for (Value *Field : Record.getInitializer()->operands())
      if (Field->getType()->isPointerTy())
        Pointers.push_back(Field->stripPointerCasts());
    Pointers.resize(2);
    auto *Address = dyn_cast_or_null<GlobalValue>(Pointers[0]);
    auto *Name = dyn_cast_or_null<GlobalVariable>(Pointers[1]);
    if (Address && Name && Name->hasInitializer())
      Entries.push_back({&Record, Address, Name});
  }
  return Entries;
}

void eraseEntry(const OffloadEntry &Entry) {
  Entry.Record->eraseFromParent();
  Entry.NameString->removeDeadConstantUsers();
  // Newer Clangs list the string in metadata, whose readers skip a null there.
  Entry.NameString->eraseFromParent();
}

void appendToVariable(const OffloadEntry &Entry, StringRef Suffix) {
  Entry.Address->setName(Entry.Address->getName() + Suffix);
  Entry.Record->setName(Entry.Record->getName() + Suffix);
  replaceString(*Entry.NameString, Entry.Address->getName().str() + '\0');
}

} // namespace ompnames
