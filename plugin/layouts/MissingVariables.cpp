//===- MissingVariables.cpp - Variables that Clang leaves off the device --===//

#include "layouts/MissingVariables.h"
#include "ast/SyntheticFunctions.h"
#include "core/Compat.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Frontend/CompilerInstance.h"

namespace ompnames {

using namespace clang;

/// This unit's definition, if the device lacks it.
static VarDecl *hostOnlyDefinition(const VarDecl &First) {
  auto *Latest = const_cast<VarDecl *>(First.getMostRecentDecl());
  if (OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Latest))
    return nullptr;
  if (VarDecl *Definition = Latest->getDefinition())
    return Definition;
  for (VarDecl *Each : Latest->redecls())
    if (Each->isThisDeclarationADefinition() == VarDecl::TentativeDefinition)
      return Each;
  return nullptr;
}

std::string VariableSupplier::symbolOf(const Decl &Declaration) {
  if (!Mangler)
    Mangler.emplace(View.Context);
  return Mangler->getName(&Declaration);
}

static bool isDeclaredForDevice(const Decl &Declaration) {
  return Declaration.getMostRecentDecl()->hasAttr<OMPDeclareTargetDeclAttr>();
}

/// Whether every device has \p Function, of which the unit has no body.
static bool isBuiltIn(const FunctionDecl &Function) {
  const Builtin::Context &Builtins = Function.getASTContext().BuiltinInfo;
  unsigned Id = Function.getBuiltinID();
  if (!Id || Builtins.isTSBuiltin(Id) ||
      hasPrefix(Function.getName(), "__builtin_cpu_"))
    return false;
  const char *Header = Builtins.getHeaderName(Id);
  return !Header || is_contained(ArrayRef<StringRef>{"math.h", "utility"},
                                 StringRef(Header));
}

/// Whether Clang can emit \p Function for any device, and needs nothing more
/// for that than what the function names.
static bool isPlain(const FunctionDecl &Function) {
  const FunctionDecl *Definition = Function.getDefinition();
  if (!Definition)
    return Function.isTrivial() || isBuiltIn(Function);
  // These bring virtual tables and aliases.
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(Definition))
    return Definition->isInlined() &&
           !cast<CXXMethodDecl>(Definition)->getParent()->isDynamicClass();
  return !Definition->isMultiVersion();
}

bool VariableSupplier::isConstant(const VarDecl &Variable) const {
  // With shared memory, Clang would look for the host's copy of a global.
  return isCompileTimeConstant(Variable) &&
         (!HasSharedMemory || Variable.isStaticLocal());
}

bool VariableSupplier::bringsHostCode(const VarDecl &Table) {
  llvm::SmallSetVector<const Decl *, 8> Reached;
  Reached.insert(Table.getCanonicalDecl());
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Uses &Code = Finder.of(*Reached[I]);
    // What a table merely points to goes when the table does.
    bool IsTable = I == 0;
    auto IsMissing = [&](const VarDecl *Used) {
      return !isDeclaredForDevice(*Used) && !isConstant(*Used);
    };
    if (!IsTable && (Code.MayNeedHost ||
                     any_of(llvm::make_first_range(Code.Variables), IsMissing)))
      return true;
    for (const Decl *Next : Code.Code) {
      const auto *Function = dyn_cast<FunctionDecl>(Next);
      if (isDeclaredForDevice(*Next) || Harmless.contains(Next) ||
          (Function && IsTable && !Function->isDefined()))
        continue;
      if (Function && !isPlain(*Function))
        return true;
      Reached.insert(Next);
    }
  }
  for (const Decl *Part : Reached)
    if (isa<FunctionDecl>(Part))
      Harmless.insert(Part);
  return false;
}

void VariableSupplier::supply(ArrayRef<const Uses *> Code) {
  llvm::DenseSet<const VarDecl *> Visited;
  for (const Uses *User : Code)
    Visited.insert(User->StaticLocals.begin(), User->StaticLocals.end());
  std::vector<VarDecl *> StaticConstants;
  for (const Uses *User : Code)
    for (const VarDecl *Variable : llvm::make_first_range(User->Variables)) {
      VarDecl *Definition = Visited.insert(Variable).second
                                ? hostOnlyDefinition(*Variable)
                                : nullptr;
      if (!Definition)
        continue;
      if (!isConstant(*Definition) || bringsHostCode(*Definition)) {
        Missing[Variable] = Definition;
        continue;
      }
      Device.SuppliedConstants.push_back(symbolOf(*Definition));
      if (Definition->isStaticLocal()) {
        StaticConstants.push_back(Definition);
        continue;
      }
      for (VarDecl *Declared : Definition->redecls())
        declareForDevice(*Declared);
      Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Definition));
    }
  if (!StaticConstants.empty())
    emitStaticLocals(Compiler, StaticConstants, ConstantsHolder);
}

void VariableSupplier::listMissing(ArrayRef<const Uses *> Roots) {
  if (Missing.empty())
    return;
  for (const Uses *User : Finder.reachedFrom(Roots))
    for (const auto &[Variable, Use] : User->Variables)
      if (const VarDecl *Definition = std::exchange(Missing[Variable], nullptr))
        Device.HostVariables.push_back({symbolOf(*Definition),
                                        Definition->getQualifiedNameAsString(),
                                        SourceRoute(View, Use).trace(),
                                        View.pointAt(Definition->getLocation()),
                                        Definition->isStaticLocal()});
}

} // namespace ompnames
