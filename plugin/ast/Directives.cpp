//===- Directives.cpp - The parts of a node that are not its children -----===//

#include "ast/Directives.h"
#include "clang/AST/RecursiveASTVisitor.h"

namespace ompnames {

using namespace clang;

namespace {

/// Only Clang's visitor knows the hidden operands of every kind of clause. This
/// lets it go down one level.
class PartCollector : public RecursiveASTVisitor<PartCollector> {
public:
  explicit PartCollector(SmallVectorImpl<const Stmt *> &Parts) : Parts(Parts) {}

  // NOLINTBEGIN(readability-identifier-naming): the visitor fixes these names.
  bool TraverseStmt(Stmt *Part) {
    Parts.push_back(Part);
    return true;
  }
  template <typename... Any> bool TraverseDecl(Any...) { return true; }
  template <typename... Any> bool TraverseType(Any...) { return true; }
  template <typename... Any> bool TraverseTypeLoc(TypeLoc Written, Any...) {
    Types.push_back(Written.getType());
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

  SmallVector<QualType, 1> Types;

private:
  SmallVectorImpl<const Stmt *> &Parts;
};

} // namespace

SmallVector<QualType, 1> writtenTypesOf(const Stmt &Node) {
  SmallVector<const Stmt *, 4> Parts;
  PartCollector Collector(Parts);
  Collector.RecursiveASTVisitor::TraverseStmt(const_cast<Stmt *>(&Node));
  return std::move(Collector.Types);
}

SmallVector<const Stmt *, 4> operandsOf(const Attr &Attribute) {
  SmallVector<const Stmt *, 4> Operands;
  PartCollector(Operands).TraverseAttr(const_cast<Attr *>(&Attribute));
  return Operands;
}

void appendParts(const OMPExecutableDirective &Directive,
                 SmallVectorImpl<const Stmt *> &Parts) {
  PartCollector(Parts).RecursiveASTVisitor::TraverseStmt(
      const_cast<OMPExecutableDirective *>(&Directive));
  for (const OMPClause *Clause : Directive.clauses())
    if (const auto *Map = dyn_cast_or_null<OMPMapClause>(Clause))
      llvm::append_range(Parts, Map->mapperlists());

  // A loop over iterators calls operators that its text doesn't.
  const auto *Loop = dyn_cast<OMPLoopDirective>(&Directive);
  if (!Loop || llvm::none_of(Loop->counters(), [](const Expr *Counter) {
        return Counter && Counter->getType()->isRecordType();
      }))
    return;
  Parts.append(
      {Loop->getPreInits(), Loop->getPreCond(), Loop->getLastIteration()});
  llvm::append_range(Parts, Loop->inits());
  llvm::append_range(Parts, Loop->updates());
  llvm::append_range(Parts, Loop->finals());
}

} // namespace ompnames
