//===- Depths.cpp - Which records Clang can lay out for us ----------------===//

#include "ast/Depths.h"
#include "clang/AST/DeclCXX.h"

namespace ompnames {

using namespace clang;

/// The record that an object of \p Type is or holds in place, if any.
static const RecordDecl *recordIn(QualType Type) {
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (const auto *Atomic = Element->getAs<AtomicType>())
    Element = Atomic->getValueType().getTypePtr();
  const RecordDecl *Record = Element->getAsRecordDecl();
  return Record ? Record->getDefinition() : nullptr;
}

bool RecordDepths::isTooDeep(const RecordDecl &Record) {
  for (SmallVector<const RecordDecl *, 8> Waiting = {&Record};
       !Waiting.empty();) {
    const RecordDecl *Next = Waiting.back();
    if (Depths.count(Next)) {
      Waiting.pop_back();
      continue;
    }
    unsigned Deepest = 0;
    auto AddPart = [&](QualType Type) {
      const RecordDecl *Part = recordIn(Type);
      if (auto Measured = Depths.find(Part); Measured != Depths.end())
        Deepest = std::max(Deepest, Measured->second);
      else if (Part)
        Waiting.push_back(Part);
    };
    for (const FieldDecl *Field : Next->fields())
      AddPart(Field->getType());
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Next))
      for (const CXXBaseSpecifier &Base : Class->bases())
        AddPart(Base.getType());
    if (Waiting.back() == Next)
      Depths[Next] = Deepest + 1;
  }
  return Depths.lookup(&Record) > MaxRecordDepth;
}

bool RecordDepths::hasLayout(QualType Type) {
  if (Type->isIncompleteType() || Type->isDependentType() ||
      Type->isUndeducedType() || Type->isFunctionType())
    return false;
  const RecordDecl *Record = recordIn(Type);
  return !Record || (!Record->isInvalidDecl() && !isTooDeep(*Record));
}

} // namespace ompnames
