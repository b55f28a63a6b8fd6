//===- FactGatherer.h - The manifest's facts that only the AST has --------===//

#ifndef OMPNAMES_PLUGIN_RECORDS_FACTGATHERER_H
#define OMPNAMES_PLUGIN_RECORDS_FACTGATHERER_H

#include "core/Job.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/SetVector.h"

namespace ompnames {

class FactGatherer {
public:
  void addDeviceCode(const clang::Decl &Declaration);
  void addUpdate(const clang::FunctionDecl &Function,
                 const clang::VarDecl &Variable);
  /// For the end of the unit, when linkage is settled.
  void finish(clang::ASTContext &Context, HostJob &Host);

private:
  llvm::SetVector<const clang::FunctionDecl *> DeviceFunctions;
  std::vector<std::pair<const clang::FunctionDecl *, const clang::VarDecl *>>
      Updates;
};

} // namespace ompnames

#endif
