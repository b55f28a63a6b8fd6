//===- HostAdditions.cpp - What the host compile adds to stock output -----===//

#include "records/HostAdditions.h"
#include "core/Compat.h"
#include "ir/Entries.h"
#include "ir/ManifestSection.h"
#include "ompnames/Hasher.h"
#include "records/CodeSymbols.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace ompnames {

using namespace llvm;

/// The names that the entries of a site may have.
static SmallVector<std::pair<EntryKind, std::string>, 6>
possibleEntries(const Site &Named, const std::string &Symbol,
                uint64_t UnitHash) {
  if (Named.isRegion())
    return {{EntryKind::Kernel, Named.Name}};
  if (Named.Kind == SiteKind::IndirectFunction)
    return {{EntryKind::IndirectFunction, Named.Name}};
  std::string Static = Symbol + unitSuffix(UnitHash);
  return {{EntryKind::Variable, Symbol},
          {EntryKind::Variable, Static},
          {EntryKind::Variable, Symbol + ReferencePointerSuffix.str()},
          {EntryKind::Variable, Static + ReferencePointerSuffix.str()},
          {EntryKind::Constructor, Named.Name + ConstructorSuffix.str()},
          {EntryKind::Destructor, Named.Name + DestructorSuffix.str()}};
}

static UnitFacts findFacts(const Module &Code, const HostJob &Host) {
  std::vector<CodeRoot> Roots;
  auto Add = [&](StringRef Name, unsigned Flags) {
    if (const GlobalValue *Symbol = Code.getNamedValue(Name))
      Roots.push_back({Symbol, Flags});
  };
  for (const HostSite &Named : Host.Sites)
    if (Named.isRegion())
      Add(Named.Name, Named.Inputs.Share == Sharing::Shared
                          ? +CodeSymbol::HasSharedParent
                          : 0);
    else
      Add(Named.Inputs.Symbol, 0);
  for (StringRef Name : Host.ExportedFunctions)
    Add(Name, 0);
  for (StringRef Name : Host.UpdatedVariables)
    Add(Name, CodeSymbol::IsUpdated);
  return {0, Host.HasSharedMemory, describeCode(Roots)};
}

void addManifest(Module &Code, const HostJob &Host, std::string UnitId,
                 uint64_t UnitHash) {
  StringSet<> Entries;
  for (const OffloadEntry &Entry : findEntries(Code))
    Entries.insert(Entry.name());

  Manifest Record{
      NamingSchemeVersion, std::move(UnitId), {}, LLVM_VERSION_MAJOR};
  for (const HostSite &Named : Host.Sites)
    for (auto &[Kind, Name] :
         possibleEntries(Named, Named.Inputs.Symbol, UnitHash)) {
      if (!Entries.contains(Name))
        continue;
      Record.Records.push_back(
          {Kind, std::move(Name),
           Named.isRegion() ? Named.Parent : Named.Inputs.Symbol, Named.Trace});
      if (Named.isRegion())
        Record.Records.back().Details = Named.Details;
    }
  Record.Facts = findFacts(Code, Host);
  Record.SourceFile =
      Host.Files.portable(Host.Files.mainFile(), /*IsSystemHeader=*/false);
  if (!Record.Records.empty() || !Record.Facts->Code.empty())
    appendManifest(Code, Record);
}

void addAnchor(Module &Code, uint64_t UnitHash) {
  // After Clang's registration of `requires`, and before any user's
  // constructor.
  constexpr int Priority = 1;
  if (findEntries(Code).empty())
    return;
  IRBuilder<> Builder(Code.getContext());
  FunctionType *Nullary = FunctionType::get(Builder.getVoidTy(), false);
  Function *Register =
      Function::Create(Nullary, GlobalValue::ExternalLinkage,
                       AnchorPrefix + hexDigits(UnitHash), Code);
  Register->setVisibility(GlobalValue::HiddenVisibility);
  Function *Constructor = Function::createWithDefaultAttr(
      Nullary, GlobalValue::InternalLinkage, 0, "ompnames.anchor", &Code);
  Constructor->setDoesNotThrow();
  Builder.SetInsertPoint(
      BasicBlock::Create(Code.getContext(), "", Constructor));
  Builder.CreateCall(Register);
  Builder.CreateRetVoid();
  appendToGlobalCtors(Code, Constructor, Priority);
}

} // namespace ompnames
