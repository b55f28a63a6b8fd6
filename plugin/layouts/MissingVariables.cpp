//===- MissingVariables.cpp - Variables that Clang leaves off the device --===//

#include "layouts/MissingVariables.h"
#include "ast/SyntheticFunctions.h"
#include "core/Compat.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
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

/// As `(int[]){1, 2}` is, which the host may change.
static bool pointsToNamelessObject(const VarDecl &Variable) {
  const VarDecl *Initialised = nullptr;
  Variable.getAnyInitializer(Initialised);
  const Expr *Text = Initialised->getInit();
  SmallVector<const Stmt *> Waiting = {Text};
  while (!Waiting.empty()) {
    const Stmt *Next = Waiting.pop_back_val();
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Next);
    if (!Next || (Cast && Cast->getCastKind() == CK_LValueToRValue))
      continue;
    const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Next);
    if (((isa<CompoundLiteralExpr>(Next) && Next != Text) ||
         (Temporary && Temporary->getExtendingDecl())) &&
        cast<Expr>(Next)->isGLValue() &&
        !cast<Expr>(Next)->getType().isConstant(Variable.getASTContext()))
      return true;
    llvm::append_range(Waiting, Next->children());
  }
  return false;
}

std::optional<Access> VariableSupplier::onHost(const VarDecl &Static) {
  if (Statics.empty())
    for (const auto &[Symbol, Most] : Device.Host.Statics)
      Statics[Symbol] = Most;
  auto Known =
      Static.isStaticLocal() ? Statics.find(symbolOf(Static)) : Statics.end();
  return Known == Statics.end() ? std::nullopt : std::optional(Known->second);
}

bool VariableSupplier::isConstant(const VarDecl &Variable) const {
  // With shared memory, Clang would look for the host's copy of a global.
  return isCompileTimeConstant(Variable) && !pointsToNamelessObject(Variable) &&
         (!HasSharedMemory || Variable.isStaticLocal());
}

bool VariableSupplier::bringsHostCode(const VarDecl &Table) {
  llvm::SmallSetVector<const Decl *, 8> Reached;
  Reached.insert(Table.getCanonicalDecl());
  std::vector<size_t> Users = {0};
  auto Blame = [&](size_t Index) {
    for (; Index; Index = Users[Index])
      Harmful.insert(Reached[Index]);
    return true;
  };
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Uses &Code = Finder.of(*Reached[I]);
    // What a table merely points to goes when the table does.
    bool IsTable = I == 0;
    auto IsMissing = [&](const VarDecl *Used) {
      return !isDeclaredForDevice(*Used) && !isConstant(*Used);
    };
    if (!IsTable && (Code.MayNeedHost ||
                     any_of(llvm::make_first_range(Code.Variables), IsMissing)))
      return Blame(I);
    for (const Decl *Next : Code.Code) {
      const auto *Function = dyn_cast<FunctionDecl>(Next);
      if (isDeclaredForDevice(*Next) || Harmless.contains(Next) ||
          (Function && IsTable && !Function->isDefined()))
        continue;
      if (Harmful.contains(Next) || (Function && !isPlain(*Function)))
        return Blame(I);
      if (Reached.insert(Next))
        Users.push_back(I);
    }
  }
  for (const Decl *Part : Reached)
    if (isa<FunctionDecl>(Part))
      Harmless.insert(Part);
  return false;
}

void VariableSupplier::supply(ArrayRef<const Uses *> Code,
                              ArrayRef<const Decl *> Declared) {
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
      Access Most = onHost(*Definition).value_or(Access::Written);
      bool KeepsFirstValue =
          Most != Access::Written && !Definition->getTLSKind() &&
          !Definition->needsDestruction(View.Context) &&
          (!Definition->getInit() || Definition->hasConstantInitialization());
      if (!(isConstant(*Definition) || KeepsFirstValue) ||
          bringsHostCode(*Definition)) {
        Missing[Variable] = Definition;
        continue;
      }
      // The host may write it through a pointer.
      if (Most == Access::Escapes && !isConstant(*Definition))
        Missing[Variable] = Definition;
      Device.SuppliedConstants.push_back(symbolOf(*Definition));
      if (Definition->isStaticLocal()) {
        StaticConstants.push_back(Definition);
        continue;
      }
      for (VarDecl *Version : Definition->redecls())
        declareForDevice(*Version);
      Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Definition));
    }
  if (!StaticConstants.empty())
    emitStaticLocals(Compiler, StaticConstants, ConstantsHolder);
  if (Device.SuppliedConstants.empty())
    return;
  for (const Decl *Given : Declared)
    if (!Given->isTemplated() && !isa<CXXDeductionGuideDecl>(Given))
      Device.DeclaredSymbols.push_back(symbolOf(*Given));
}

void VariableSupplier::listMissing(ArrayRef<const Uses *> Roots) {
  if (Missing.empty())
    return;
  for (const Uses *User : Finder.reachedFrom(Roots))
    for (const auto &[Variable, Use] : User->Variables)
      if (const VarDecl *Definition = std::exchange(Missing[Variable], nullptr))
        Device.HostVariables.push_back(
            {symbolOf(*Definition), Definition->getQualifiedNameAsString(),
             SourceRoute(View, Use).trace(),
             View.pointAt(Definition->getLocation()),
             Definition->isStaticLocal(),
             onHost(*Definition) == Access::Written});
}

} // namespace ompnames
