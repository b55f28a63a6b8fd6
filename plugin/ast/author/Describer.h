//===- Describer.h - Describe a kernel as its author knows it -------------===//

#ifndef OMPNAMES_PLUGIN_AST_AUTHOR_DESCRIBER_H
#define OMPNAMES_PLUGIN_AST_AUTHOR_DESCRIBER_H

#include "ast/Identities.h"
#include "ast/SiteFinder.h"
#include "ast/author/Callables.h"
#include "ast/author/Callers.h"
#include "ast/author/LabelledStatements.h"
#include "ast/code/CodeHash.h"
#include <unordered_map>

namespace ompnames {

/// For use at the end of the unit.
class KernelDescriber {
public:
  KernelDescriber(const SourceView &View, Callers &Calls,
                  const Labels &Labelled, llvm::StringRef MainFile);

  /// Regions must come in source order. \p Named is the code as a name has it.
  KernelDetails describe(clang::FunctionDecl &Function,
                         const FoundRegion &Region, const CodeFacts &Named);

private:
  const clang::CXXRecordDecl *bodyOf(const clang::FunctionDecl &Function);
  llvm::StringRef labelOf(const clang::FunctionDecl &Function,
                          const FoundRegion &Region,
                          const clang::CXXRecordDecl *Callable,
                          const clang::Expr *Call) const;
  const std::string &nameOf(const clang::NamedDecl &Owner);

  const SourceView &View;
  Callers &Calls;
  const Labels &Labelled;
  llvm::StringRef MainFile;
  LabelledStatements Statements;
  Callables Bodies;
  Identities Ids;
  CodeContext Unit;
  CodeHasher Code;
  llvm::DenseMap<const clang::Decl *, std::string> Names;
  std::unordered_map<uint64_t, unsigned> Ordinals;
};

/// What takes the parent's place in a name under the option `short-names`.
std::string shortNameOf(const KernelDetails &Kernel);

} // namespace ompnames

#endif
