//===- Leftovers.cpp - Find the names that the plugin has missed ----------===//

#include "naming/Leftovers.h"
#include "core/Compat.h"
#include "core/Transient.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

static void warnOfLeftover(Diagnostics &Report, StringRef Name) {
  Report.warn(InodeNameWarning,
              "'" + Name +
                  "' keeps a name that Clang made from an inode, which can "
                  "clash and differs between checkouts; move its declaration "
                  "into ordinary source");
}

/// The "<hex>_<hex>" of the first offload name in \p Text, if it has one.
static StringRef hashFieldsIn(StringRef Text) {
  size_t At = findText(Text, KernelPrefix);
  if (At == StringRef::npos)
    return "";
  StringRef Fields = Text.drop_front(At + KernelPrefix.size()).ltrim('_');
  StringRef Rest = Fields;
  for (int Field = 0; Field < 2; ++Field) {
    size_t Digits =
        find_if_not(Rest, [](char Next) { return isHexDigit(Next); }) -
        Rest.begin();
    Rest = Rest.drop_front(Digits);
    if (Digits == 0 || !Rest.consume_front("_"))
      return "";
  }
  return Fields.drop_back(Rest.size() + 1);
}

/// A string literal of the program's own may say anything.
static StringRef generatedText(const GlobalVariable &String) {
  const auto *Data = String.hasInitializer()
                         ? dyn_cast<ConstantDataArray>(String.getInitializer())
                         : nullptr;
  StringRef Name = String.getName();
  bool IsGenerated = Name.empty() || hasPrefix(Name, "__prof") ||
                     (hasPrefix(Name, ".") && !hasPrefix(Name, ".str"));
  return Data && Data->isString() && IsGenerated ? Data->getAsString() : "";
}

void warnOfLeftoverNames(const Module &Code, Diagnostics &Report,
                         ArrayRef<std::string> Expected) {
  StringSet<> Known = {""};
  for (StringRef Name : Expected)
    Known.insert(hashFieldsIn(Name));
  auto Check = [&](StringRef Text) {
    if (Known.insert(hashFieldsIn(Text)).second)
      warnOfLeftover(
          Report,
          Text.substr(Text.find(KernelPrefix)).take_until([](char Next) {
            return Next == ';' || Next == '\0';
          }));
  };
  for (const GlobalValue &Symbol : Code.global_values())
    if (!Symbol.isDeclaration())
      Check(Symbol.getName());
  for (const GlobalVariable &String : Code.globals())
    Check(generatedText(String));
}

void warnOfLeftoverPointers(const Module &Code, Diagnostics &Report,
                            uint64_t UnitHash) {
  for (const GlobalVariable &Pointer : Code.globals()) {
    StringRef Stem = Pointer.getName();
    if (!Stem.consume_back(ReferencePointerSuffix) || !Pointer.hasInitializer())
      continue;
    const auto *Variable =
        dyn_cast<GlobalVariable>(Pointer.getInitializer()->stripPointerCasts());
    if (Variable && Variable->hasLocalLinkage() &&
        !Stem.consume_back(unitSuffix(UnitHash)))
      warnOfLeftover(Report, Pointer.getName());
  }
}

} // namespace ompnames
