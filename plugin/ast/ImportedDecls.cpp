//===- ImportedDecls.cpp - Walk what a precompiled header holds -----------===//

#include "ast/ImportedDecls.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

namespace ompnames {

using namespace clang;

namespace {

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

void forEachImportedDecl(DeclContext &Scope,
                         llvm::function_ref<void(Decl &)> Visit) {
  ImportWalker(Visit).walkMembers(Scope);
}

} // namespace ompnames
