//===- SiteFinder.cpp - Find sites ahead of code generation ---------------===//

#include "ast/SiteFinder.h"
#include "ast/Labels.h"
#include "ast/Statements.h"
#include "core/Compat.h"
#include "core/Diagnostics.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"

namespace ompnames {

using namespace clang;

// Nothing announces the inline functions of a precompiled header or a module:
// code generation loads them as it meets them, too late for us.

namespace {

/// Visits the imported declarations of a scope at any depth, with their
/// instantiations and lambdas. Inline functions that nothing uses are skipped,
/// which leaves their bodies on disk.
class ImportWalker {
public:
  explicit ImportWalker(llvm::function_ref<void(Decl &)> Visit)
      : Visit(Visit) {}

  void walkMembers(DeclContext &Scope) {
    for (Decl *Member : Scope.decls())
      walk(Member);
  }

private:
  template <typename Template> void walkInstances(Decl &Declaration) {
    if (auto *Pattern = dyn_cast<Template>(&Declaration))
      for (Decl *Instance : llvm::to_vector<8>(Pattern->specializations()))
        walk(Instance);
  }

  void walk(Decl *Declaration) {
    if (!Declaration || !Seen.insert(Declaration).second)
      return;
    if (auto *Friend = dyn_cast<FriendDecl>(Declaration))
      return walk(Friend->getFriendDecl());
    walkInstances<FunctionTemplateDecl>(*Declaration);
    walkInstances<ClassTemplateDecl>(*Declaration);
    walkInstances<VarTemplateDecl>(*Declaration);
    auto *Function = dyn_cast<FunctionDecl>(Declaration);
    if (Declaration->isTemplated() ||
        (Function && Function->isInlined() && !Function->isUsed() &&
         !Function->isTemplateInstantiation()))
      return;
    if (Declaration->isFromASTFile())
      Visit(*Declaration);
    if (auto *Scope = dyn_cast<DeclContext>(Declaration))
      walkMembers(*Scope);
  }

  llvm::function_ref<void(Decl &)> Visit;
  llvm::DenseSet<const Decl *> Seen;
};

} // namespace

SiteFinder::SiteFinder(CompilerInstance &Compiler, const Paths &Files)
    : Compiler(Compiler), View(Compiler, Files), Calls(View) {}

void SiteFinder::DeclarationMarkedUsed(const Decl *Used) {
  if (Actions && Actions->CurContext)
    Calls.noteFirstUse(*Used, *Actions->CurContext);
}

bool SiteFinder::hasSharedMemory() const {
  return RequiresSharedMemory ||
         compat::forcesSharedMemory(Compiler.getLangOpts());
}

void SiteFinder::CompletedTagDefinition(const TagDecl *Tag) {
  const auto *Record = dyn_cast<RecordDecl>(Tag);
  if (!Record || !Record->isCapturedRecord())
    return;
  for (const DeclContext *Scope = Tag->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      return noteFunction(*Function);
}

void SiteFinder::noteFunction(const FunctionDecl &Function) {
  // A template's regions are found in its instantiations.
  if (Function.isDependentContext() || !NotedFunctions.insert(&Function).second)
    return;
  Unfinished.push_back({const_cast<FunctionDecl *>(&Function), {}});
}

void SiteFinder::DeclarationMarkedOpenMPDeclareTarget(const Decl *Marked,
                                                      const Attr *) {
  noteGlobal(*Marked);
}

void SiteFinder::noteGlobal(const Decl &Declaration) {
  if (const auto *Requires = dyn_cast<OMPRequiresDecl>(&Declaration))
    for (const OMPClause *Clause : Requires->clauselists()) {
      RequiresSharedMemory |= isa<OMPUnifiedSharedMemoryClause>(Clause);
      if (const auto *Order = dyn_cast<OMPAtomicDefaultMemOrderClause>(Clause))
        View.DefaultMemoryOrder = Order->getAtomicDefaultMemOrderKind();
    }
  if (!Declaration.hasAttr<OMPDeclareTargetDeclAttr>() ||
      Declaration.isTemplated())
    return;
  if (isa<FunctionDecl, VarDecl>(Declaration))
    foundDeviceCode(Declaration);
  const auto *Variable = dyn_cast<VarDecl>(&Declaration);
  bool IsIndirect =
      isa<FunctionDecl>(Declaration) &&
      llvm::any_of(Declaration.specific_attrs<OMPDeclareTargetDeclAttr>(),
                   [](const auto *Mark) { return Mark->getIndirect(); });
  if (!IsIndirect && !(Variable && Variable->hasGlobalStorage()))
    return;
  auto *First = const_cast<Decl *>(Declaration.getCanonicalDecl());
  if (NotedGlobals.insert(First).second)
    Globals.push_back(cast<DeclaratorDecl>(First));
  if (Variable && !Variable->isFromASTFile())
    Initialised.push_back(Variable);
}

/// Sema makes the variables in a device variable's initialiser device variables
/// too, and tells no listener.
void SiteFinder::noteImplicitGlobals() {
  while (!Initialised.empty())
    forEachStatement(const_cast<Expr *>(Initialised.pop_back_val()->getInit()),
                     [&](Stmt &Node) {
                       const auto *Name = dyn_cast<DeclRefExpr>(&Node);
                       if (Name && !NotedGlobals.contains(
                                       Name->getDecl()->getCanonicalDecl()))
                         noteGlobal(*Name->getDecl());
                     });
}

void SiteFinder::noteImported(Decl &Declaration) {
  noteGlobal(Declaration);
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
    if (Function->doesThisDeclarationHaveABody())
      noteFunction(*Function);
}

void SiteFinder::findImportedSites(Labels *Labelled) {
  if (!View.Context.getExternalSource())
    return;
  auto Visit = [&](Decl &Each) {
    noteImported(Each);
    if (Labelled)
      Labelled->restore(Each);
  };
  ImportWalker(Visit).walkMembers(*View.Context.getTranslationUnitDecl());
  handOn();
}

void SiteFinder::findRegions(FoundFunction &Found) {
  // One node can stand twice in a tree, as a range's initialiser does.
  llvm::SmallPtrSet<const Stmt *, 8> Directives;
  auto NoteUpdates = [&](auto Clauses) {
    for (const auto *Clause : Clauses)
      for (const ValueDecl *Named : Clause->all_decls())
        if (const auto *Variable = dyn_cast_or_null<VarDecl>(Named))
          foundUpdate(*Found.Function, *Variable);
  };
  auto Visit = [&](Stmt &Node) {
    if (const auto *Update = dyn_cast<OMPTargetUpdateDirective>(&Node)) {
      NoteUpdates(Update->getClausesOfKind<OMPToClause>());
      NoteUpdates(Update->getClausesOfKind<OMPFromClause>());
    }
    auto *Directive = dyn_cast<OMPExecutableDirective>(&Node);
    if (isa<OMPTargetDataDirective, OMPTargetEnterDataDirective>(Node))
      for (const auto *Map : Directive->getClausesOfKind<OMPMapClause>())
        for (const ValueDecl *Named : Map->all_decls())
          if (Named && Map->getMapType() == OMPC_MAP_alloc)
            foundAllocation(*Named);
    if (Directive &&
        isOpenMPTargetExecutionDirective(Directive->getDirectiveKind()) &&
        Directives.insert(Directive).second)
      Found.Regions.push_back({Directive, Directive->getBeginLoc()});
  };
  forEachStatementOf(*Found.Function, Visit);
}

void SiteFinder::handOn() {
  noteImplicitGlobals();
  if (Unfinished.empty() && Globals.empty())
    return;
  CrashNote Running;
  // Reading a body from a precompiled header can bring us back here.
  for (DeclaratorDecl *Global : std::exchange(Globals, {}))
    if (!Global->isTemplated())
      foundGlobal(*Global);
  for (FoundFunction &Found : std::exchange(Unfinished, {})) {
    if (Found.Function->isInvalidDecl() || Found.Function->isDependentContext())
      continue;
    if (!Found.Function->doesThisDeclarationHaveABody()) {
      Unfinished.push_back(std::move(Found));
      continue;
    }
    findRegions(Found);
    if (!Found.Regions.empty())
      foundRegions(std::move(Found));
  }
}

bool SiteFinder::HandleTopLevelDecl(DeclGroupRef Group) {
  betweenDeclarations();
  for (Decl *Each : Group) {
    // An instantiation inherits `declare target` without a word to listeners.
    noteGlobal(*Each);
    if (const auto *Function = dyn_cast<FunctionDecl>(Each);
        Function && Function->isTemplateInstantiation() &&
        !Function->isDependentContext())
      Instantiations.push_back(Function);
    if (Each->isFromASTFile())
      noteImported(*Each);
  }
  handOn();
  return true;
}

void SiteFinder::HandleCXXStaticMemberVarInstantiation(VarDecl *Member) {
  noteGlobal(*Member);
  handOn();
}

void SiteFinder::HandleTranslationUnit(ASTContext &) {
  if (Compiler.getDiagnostics().hasErrorOccurred())
    return;
  handOn();
  CrashNote Running;
  finishUnit();
}

} // namespace ompnames
