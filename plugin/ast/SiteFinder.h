//===- SiteFinder.h - Find sites ahead of code generation -----------------===//
//
// Sema makes a record for every region's captures and tells its listeners, so
// only the functions that hold a directive are ever walked. Each is handed on
// once it is complete, in a callback that precedes code generation's own.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_SITEFINDER_H
#define OMPNAMES_PLUGIN_AST_SITEFINDER_H

#include "ast/Callers.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/DenseSet.h"

namespace ompnames {

class Labels;

struct FoundRegion {
  clang::OMPExecutableDirective *Directive;
  /// Where the directive began before it was moved to a stand-in.
  clang::SourceLocation Origin;
};

/// A function, lambda or instantiation, with the regions written in it.
struct FoundFunction {
  clang::FunctionDecl *Function;
  llvm::SmallVector<FoundRegion, 1> Regions;
};

class SiteFinder : public clang::SemaConsumer,
                   public clang::ASTMutationListener {
public:
  SiteFinder(clang::CompilerInstance &Compiler, const Paths &Files);

protected:
  virtual void foundRegions(FoundFunction Found) = 0;
  /// The first declaration of a declare-target variable or indirect function.
  virtual void foundGlobal(clang::DeclaratorDecl &Global) = 0;
  /// A function or variable that is declared for the device, perhaps again.
  virtual void foundDeviceCode(const clang::Decl &) {}
  /// A variable that a `target update` in the function names.
  virtual void foundUpdate(const clang::FunctionDecl &,
                           const clang::VarDecl &) {}
  /// What a directive for data maps with `alloc`, and so doesn't copy.
  virtual void foundAllocation(const clang::ValueDecl &) {}
  /// Code generation has dealt with one top-level declaration, and gets the
  /// next one when this returns.
  virtual void betweenDeclarations() {}
  /// All sites have been found, and the unit has no error.
  virtual void finishUnit() = 0;

  /// Also takes in the sites of precompiled headers and modules.
  void findImportedSites(Labels *Labelled);
  /// Whether the unit requires unified shared memory.
  bool hasSharedMemory() const;

  clang::CompilerInstance &Compiler;
  SourceView View;
  Callers Calls;
  /// In the order in which code generation got them.
  std::vector<const clang::FunctionDecl *> Instantiations;

  void InitializeSema(clang::Sema &Started) override { Actions = &Started; }

private:
  void ForgetSema() override { Actions = nullptr; }
  void DeclarationMarkedUsed(const clang::Decl *Used) override;
  clang::ASTMutationListener *GetASTMutationListener() override { return this; }
  void CompletedTagDefinition(const clang::TagDecl *Tag) override;
  void DeclarationMarkedOpenMPDeclareTarget(const clang::Decl *Marked,
                                            const clang::Attr *) override;

  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override;
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *Member) override;
  void HandleTagDeclDefinition(clang::TagDecl *) override { handOn(); }
  void CompleteTentativeDefinition(clang::VarDecl *) override { handOn(); }
  void HandleVTable(clang::CXXRecordDecl *) override { handOn(); }
  void HandleTranslationUnit(clang::ASTContext &) override;

  void noteFunction(const clang::FunctionDecl &Function);
  void noteGlobal(const clang::Decl &Declaration);
  void noteImplicitGlobals();
  void noteImported(clang::Decl &Declaration);
  void findRegions(FoundFunction &Found);
  void handOn();

  const clang::Sema *Actions = nullptr;
  bool RequiresSharedMemory = false;
  llvm::DenseSet<const clang::Decl *> NotedFunctions;
  llvm::DenseSet<const clang::Decl *> NotedGlobals;
  std::vector<FoundFunction> Unfinished;
  std::vector<clang::DeclaratorDecl *> Globals;
  /// Device variables whose initialisers are still to be searched.
  llvm::SmallVector<const clang::VarDecl *, 0> Initialised;
};

} // namespace ompnames

#endif
