//===- Describer.h - Describe a kernel as its author knows it -------------===//

#ifndef OMPNAMES_PLUGIN_AUTHORS_DESCRIBER_H
#define OMPNAMES_PLUGIN_AUTHORS_DESCRIBER_H

#include "ast/Identities.h"
#include "ast/Labels.h"
#include "ast/SiteFinder.h"
#include "hashing/CodeHash.h"
#include <unordered_map>

namespace ompnames {

/// For use at the end of the unit, when the labels are settled.
class KernelDescriber {
public:
  KernelDescriber(const SourceView &View, Callers &Calls,
                  const Labels &Labelled, llvm::StringRef MainFile);

  /// Regions must come in source order. \p Named is the code as a name has it.
  /// Also gives what the pragmas allow for the kernel.
  std::pair<KernelDetails, WarningSet> describe(clang::FunctionDecl &Function,
                                                const FoundRegion &Region,
                                                const CodeFacts &Named);

private:
  const clang::CXXRecordDecl *bodyOf(const clang::FunctionDecl &Function,
                                     clang::Stmt *Region);
  std::vector<KernelCall> callsOf(const clang::Expr &First,
                                  clang::FunctionDecl &Function,
                                  const clang::CXXRecordDecl &Callable);
  Marks marksOf(const clang::FunctionDecl &Function, const FoundRegion &Region,
                const clang::CXXRecordDecl *Callable,
                const clang::Expr *Call) const;
  const std::string &nameOf(const clang::NamedDecl &Owner);

  const SourceView &View;
  Callers &Calls;
  const Labels &Labelled;
  llvm::StringRef MainFile;
  Callables Bodies;
  Identities Ids;
  CodeHasher Code, Movable;
  llvm::DenseMap<const clang::Decl *, std::string> Names;
  std::unordered_map<uint64_t, unsigned> Ordinals;
};

/// What takes the parent's place in a name under the option `short-names`.
std::string shortNameOf(const KernelDetails &Kernel);

} // namespace ompnames

#endif
