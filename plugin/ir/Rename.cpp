//===- Rename.cpp - Replace all that is transient in a module -------------===//

#include "ir/Rename.h"
#include "core/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MD5.h"

namespace ompnames {

using namespace llvm;

GlobalVariable &replaceString(GlobalVariable &Old, StringRef Bytes) {
  Constant *Text =
      ConstantDataArray::getString(Old.getContext(), Bytes, /*AddNull=*/false);
  auto *New = new GlobalVariable(
      *Old.getParent(), Text->getType(), Old.isConstant(), Old.getLinkage(),
      Text, "", &Old, Old.getThreadLocalMode(), Old.getAddressSpace());
  New->copyAttributesFrom(&Old);
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  // With typed pointers the array's length is part of the address's type.
  Old.replaceAllUsesWith(ConstantExpr::getPointerCast(New, Old.getType()));
  Old.eraseFromParent();
  return *New;
}

/// Sets field \p Index of the struct that \p Record holds.
static void setField(GlobalVariable &Record, unsigned Index, uint64_t Number) {
  auto *Old = cast<ConstantStruct>(Record.getInitializer());
  SmallVector<Constant *, 5> Fields;
  for (Value *Field : Old->operands())
    Fields.push_back(cast<Constant>(Field));
  Fields[Index] = ConstantInt::get(Fields[Index]->getType(), Number);
  Record.setInitializer(ConstantStruct::get(Old->getType(), Fields));
}

/// An ident_t is {0, flags, 0, length, string}.
static void updateIdentLengths(Module &Code) {
  constexpr unsigned LengthField = 3, StringField = 4;
  StructType *Ident =
      StructType::getTypeByName(Code.getContext(), "struct.ident_t");
  for (GlobalVariable &Record : Code.globals()) {
    if (Record.getValueType() != Ident || !Record.hasInitializer() ||
        !isa<ConstantStruct>(Record.getInitializer()))
      continue;
    Constant *Fields = Record.getInitializer();
    const auto *String = dyn_cast<GlobalVariable>(
        Fields->getOperand(StringField)->stripPointerCasts());
    if (String && !Fields->getAggregateElement(LengthField)->isNullValue())
      setField(Record, LengthField,
               String->getValueType()->getArrayNumElements() - 1);
  }
}

static void renameSymbol(GlobalValue &Symbol, const std::string &Name) {
  auto *Object = dyn_cast<GlobalObject>(&Symbol);
  Comdat *Old = Object ? Object->getComdat() : nullptr;
  if (Old && Old->getName() == Symbol.getName()) {
    Comdat *New = Symbol.getParent()->getOrInsertComdat(Name);
    New->setSelectionKind(Old->getSelectionKind());
    for (GlobalObject *Member : to_vector<4>(Old->getUsers()))
      Member->setComdat(New);
    Symbol.getParent()->getComdatSymbolTable().erase(Symbol.getName());
  }
  Symbol.setName(Name);
}

/// A function's coverage record finds its counters by the MD5 of its name.
static void renameCoverageRecord(Module &Code, StringRef Old, StringRef New) {
  auto RecordName = [](StringRef Function) {
    return "__covrec_" + utohexstr(MD5Hash(Function)) + "u";
  };
  if (GlobalVariable *Record = Code.getNamedGlobal(RecordName(Old))) {
    setField(*Record, 0, MD5Hash(New));
    renameSymbol(*Record, RecordName(New));
  }
}

/// Clang's strings are ";file;function;line;column;;" and, for a mapped
/// variable, ";name;file;line;column;;". The function's name can hold
/// "(lambda at file:line:column)". For included text, Flang has loc(...
/// "file":line:column ...).
static std::string remapLocation(StringRef Location, const Paths &Files) {
  std::string Result = Location.str();
  for (size_t At = Result.size(); At > 0; --At) {
    StringRef Before = StringRef(Result).take_front(At);
    if (Before.back() != ';' && Before.back() != '"' &&
        !Before.consume_back(" at "))
      continue;
    StringRef Field = StringRef(Result).drop_front(At).split(';').first;
    if (!Field.contains('/'))
      continue;
    if (auto Mapped = Files.remap(Field))
      Result.replace(At, Field.size(), *Mapped);
  }
  return Result;
}

static void rewriteStrings(Module &Code, const Paths &Files, Rewriter Rewrite) {
  bool LocationChanged = false;
  for (GlobalVariable &String : make_early_inc_range(Code.globals())) {
    // On a GPU the profile runtime reads these from outside the image.
    bool IsProfileName = hasPrefix(String.getName(), "__profn_");
    const auto *Data =
        String.hasInitializer() && (String.hasLocalLinkage() || IsProfileName)
            ? dyn_cast<ConstantDataArray>(String.getInitializer())
            : nullptr;
    if (!Data || !Data->isString())
      continue;
    StringRef Old = Data->getAsString();
    std::optional<std::string> New = Rewrite(Old);
    // A program's own strings have names.
    bool IsLocation =
        !String.hasName() && (Old.front() == ';' || hasPrefix(Old, "loc("));
    if (IsLocation && Files.hasPrefixMap())
      New = remapLocation(New ? *New : Old, Files);
    if (!New || *New == Old)
      continue;
    if (IsProfileName)
      renameCoverageRecord(Code, Old, *New);
    replaceString(String, *New);
    LocationChanged |= IsLocation;
  }
  if (LocationChanged)
    updateIdentLengths(Code);
}

void renameModule(Module &Code, const Paths &Files, Rewriter Rewrite) {
  for (GlobalValue &Symbol : Code.global_values())
    if (auto Name = Rewrite(Symbol.getName()))
      renameSymbol(Symbol, *Name);
  rewriteStrings(Code, Files, Rewrite);
  rewriteMetadata(Code, Rewrite);

  if (auto Mapped = Files.remap(Code.getSourceFileName()))
    Code.setSourceFileName(*Mapped);
  if (auto Mapped = Files.remap(Code.getModuleIdentifier()))
    Code.setModuleIdentifier(*Mapped);
}

} // namespace ompnames
