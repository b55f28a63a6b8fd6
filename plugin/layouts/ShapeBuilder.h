//===- ShapeBuilder.h - Record the layouts of Clang's types ---------------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_SHAPEBUILDER_H
#define OMPNAMES_PLUGIN_LAYOUTS_SHAPEBUILDER_H

#include "ast/Identities.h"
#include "core/Shapes.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/DenseSet.h"
#include <unordered_set>

namespace ompnames {

class ShapeBuilder {
public:
  explicit ShapeBuilder(const SourceView &View)
      : View(View), Ids(View, Identities::Style::ByGist) {}

  /// Each returns an index into Types, which then has all that the type leads
  /// to.
  unsigned of(clang::QualType Type);
  unsigned ofGlobal(const clang::DeclaratorDecl &Global);

  /// What both sides call the target of a cast.
  uint64_t keyOfCastTarget(clang::QualType Target);
  void addCastTarget(clang::QualType Target);

  VariableId identify(const clang::ValueDecl &Variable);

  const SourceView &View;
  Layouts Types;
  /// The first record that was left opaque for its depth.
  const clang::TagDecl *TooDeep = nullptr;

private:
  unsigned indexOf(clang::QualType Type);
  Shape describe(const clang::Type &Type);
  void describeNumber(Shape &Result, const clang::Type &Type);
  void describeFunction(Shape &Result, const clang::FunctionType &Function);
  void describeRecord(Shape &Result, const clang::RecordDecl &Record);
  void addBases(Shape &Result, const clang::CXXRecordDecl &Derived);
  void nameCaptures(llvm::MutableArrayRef<Member> Fields,
                    const clang::CXXRecordDecl &Closure);

  Identities Ids;
  llvm::DenseMap<const clang::Type *, unsigned> Indexes;
  llvm::SmallVector<const clang::Type *> Undescribed;
  llvm::DenseMap<const clang::ValueDecl *, VariableId> Variables;
  llvm::DenseSet<const clang::DeclContext *> Scopes;
  std::unordered_set<uint64_t> CastKeys;
};

} // namespace ompnames

#endif
