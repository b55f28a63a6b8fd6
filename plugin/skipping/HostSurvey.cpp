//===- HostSurvey.cpp - Find what the host's text has for a device --------===//

#include "ast/Statements.h"
#include "ast/TokenWatcher.h"
#include "core/Compat.h"
#include "skipping/Outline.h"
#include "skipping/Skip.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/SetVector.h"

namespace ompnames {

using namespace clang;

namespace {

/// Whether a device may emit \p Marked although no kernel uses it. A template
/// may be instantiated on one side alone.
bool mayBeEmitted(const ValueDecl &Marked) {
  if (const auto *Variable = dyn_cast<VarDecl>(&Marked))
    return Variable->isTemplated() || Variable->hasDefinition() ||
           compat::forcesSharedMemory(Marked.getASTContext().getLangOpts()) ||
           OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Variable) ==
               OMPDeclareTargetDeclAttr::MT_Link;
  const auto *Function = dyn_cast<FunctionDecl>(&Marked);
  const FunctionDecl *Definition =
      Function ? Function->getDefinition() : nullptr;
  if (!Definition)
    return false;
  // A key function brings its class's virtual table, even to such a device.
  if (OMPDeclareTargetDeclAttr::getDeviceType(Definition) ==
      OMPDeclareTargetDeclAttr::DT_Host) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
    return Method && Method->isVirtual() && !Method->isInlined();
  }
  return Definition->hasAttr<UsedAttr>() ||
         Definition->hasAttr<ConstructorAttr>() ||
         Definition->hasAttr<DestructorAttr>() ||
         (!Definition->isTemplated() &&
          Marked.getASTContext().DeclMustBeEmitted(Definition));
}

bool isPolymorphic(QualType Type) {
  while (!Type->getPointeeType().isNull())
    Type = Type->getPointeeType();
  const auto *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && Class->isDynamicClass();
}

/// From Clang 22 that gives the device a virtual table, without any region.
bool mapsPolymorphicObject(const FunctionDecl &Function) {
  bool Found = false;
  forEachStatementOf(Function, [&](Stmt &Node) {
    const auto *Directive = dyn_cast<OMPExecutableDirective>(&Node);
    if (!Directive ||
        !isOpenMPTargetDataManagementDirective(Directive->getDirectiveKind()))
      return;
    for (OMPClause *Clause : Directive->clauses())
      for (Stmt *Item : Clause->children())
        forEachStatement(Item, [&](Stmt &Part) {
          const auto *Value = dyn_cast<Expr>(&Part);
          Found |= Value && isPolymorphic(Value->getType());
        });
  });
  return Found;
}

class HostSurvey : public ASTConsumer, public ASTMutationListener {
public:
  HostSurvey(CompilerInstance &Compiler, std::shared_ptr<HostJob> Job)
      : Host(std::move(Job)), Seen(Host->Seen),
        Text(Outline::install(Compiler, Host->Files, nullptr)) {
    addTokenWatcher(Compiler.getPreprocessor(),
                    [&Text = Text](const Token &Next) { Text.add(Next); });
  }

private:
  ASTMutationListener *GetASTMutationListener() override { return this; }
  void DeclarationMarkedOpenMPDeclareTarget(const Decl *Marked,
                                            const Attr *) override {
    Candidates.push_back(Marked);
  }
  /// An instantiation inherits the mark without a word to listeners.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *Each : Group)
      if (Each->hasAttr<OMPDeclareTargetDeclAttr>())
        Candidates.push_back(Each);
    return true;
  }

  void CompletedTagDefinition(const TagDecl *Tag) override {
    const auto *Record = dyn_cast<RecordDecl>(Tag);
    if (!Record || !Record->isCapturedRecord())
      return;
    const DeclContext *Scope = Tag->getDeclContext();
    while (Scope && !isa<FunctionDecl>(Scope))
      Scope = Scope->getParent();
    if (Scope && !Scope->isDependentContext())
      WithDirectives.insert(cast<FunctionDecl>(Scope));
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    if (Variable->getTemplateSpecializationKind() ==
        TSK_ExplicitInstantiationDefinition)
      stop(*Variable, "is instantiated, so the device may declare it");
  }

  void stop(const NamedDecl &Named, StringRef Why) {
    if (Seen.Obstacle.empty())
      Seen.Obstacle = "'" + Named.getNameAsString() + "' " + Why.str();
  }

  void check(const Decl &Declaration) {
    const auto *Named = dyn_cast<ValueDecl>(&Declaration);
    if (!Named)
      return;
    if (isa<OMPDeclareReductionDecl, OMPDeclareMapperDecl>(Named) &&
        Named->isUsed())
      stop(*Named, "is a reduction or mapper that the device may emit");
    if (!Named->hasAttr<OMPDeclareTargetDeclAttr>())
      return;
    if (mayBeEmitted(*Named))
      stop(*Named, "is defined for the device");
    // A member's definition names its class, or else an alias of that.
    const auto *Class = dyn_cast<RecordDecl>(Named->getDeclContext());
    if (Class)
      Seen.DeviceNames.push_back(Class->getName().str());
    if (!Class || !(Named->hasBody() ||
                    isa<CXXConstructorDecl, CXXDestructorDecl>(Named)))
      Seen.DeviceNames.push_back(Named->getIdentifier() ? Named->getName().str()
                                                        : "operator");
  }

  void survey(const DeclContext &Scope) {
    for (const Decl *Member : Scope.decls()) {
      if (isa<NamespaceDecl, LinkageSpecDecl>(Member))
        survey(*cast<DeclContext>(Member));
      check(*Member);
      const auto *Function = dyn_cast<FunctionDecl>(Member);
      const auto *Variable = dyn_cast<VarDecl>(Member);
      if (((Function && Function->doesThisDeclarationHaveABody() &&
            !Function->isInlined()) ||
           (Variable && Variable->isThisDeclarationADefinition())) &&
          Scope.getRedeclContext()->isTranslationUnit())
        if (const auto *Name = cast<NamedDecl>(Member)->getIdentifier())
          Seen.Defined.push_back(hashOf(Name->getName()));
    }
  }

  template <typename List> static void makeSet(List &Items) {
    llvm::sort(Items);
    Items.erase(std::unique(Items.begin(), Items.end()), Items.end());
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    CrashNote Running;
    Seen.IsKnown = true;
    Seen.Obstacle = Text.Obstacle;
    if (Context.getSourceManager().loaded_sloc_entry_size() ||
        !Context.getLangOpts().CurrentModule.empty())
      Seen.Obstacle = "it uses a precompiled header or a module";
    for (size_t I = 0; I < Candidates.size() && Seen.Obstacle.empty(); ++I)
      check(*Candidates[I]);
    for (const FunctionDecl *Each : WithDirectives)
      if (Seen.Obstacle.empty() && mapsPolymorphicObject(*Each))
        stop(*Each, "maps a polymorphic object");
    if (Seen.Obstacle.empty())
      survey(*Context.getTranslationUnitDecl());
    for (const Outline::Inclusion &Each : Text.finish())
      (Each.IsDecisive ? Seen.Decisive : Seen.Others).push_back(Each.Hash);
    makeSet(Seen.Others);
    makeSet(Seen.Defined);
    makeSet(Seen.DeviceNames);
  }

  std::shared_ptr<HostJob> Host;
  HostView &Seen;
  Outline &Text;
  std::vector<const Decl *> Candidates;
  llvm::SetVector<const FunctionDecl *> WithDirectives;
};

} // namespace

std::unique_ptr<ASTConsumer> createHostSurvey(CompilerInstance &Compiler,
                                              std::shared_ptr<HostJob> Host) {
  return std::make_unique<HostSurvey>(Compiler, std::move(Host));
}

} // namespace ompnames
