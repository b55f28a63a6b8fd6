//===- Piece.cpp - One node of the graph of a region's code ---------------===//

#include "hashing/Piece.h"
#include "core/Compat.h"
#include "clang/AST/DeclCXX.h"

namespace ompnames {

using namespace clang;

CodeContext::CodeContext(const SourceView &View, Purpose For,
                         bool HasSharedMemory)
    : View(View), For(For),
      Policy(compat::policyWithoutPaths(View.Context.getLangOpts())),
      HasSharedMemory(HasSharedMemory) {}

std::string CodeContext::symbolOf(const Decl &Declaration) {
  if (!Mangler)
    Mangler.emplace(View.Context);
  return Mangler->getName(&Declaration);
}

bool isInInstantiation(const DeclContext *Scope) {
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope);
        Function && Function->isTemplateInstantiation())
      return true;
  return false;
}

void Piece::refer(const void *Target, Kind As) {
  if (Target)
    add(References.insert({{Target, As}, References.size()}).first->second);
  else
    add(-1);
}

void Piece::referTo(const Decl *Declaration) {
  refer(Declaration ? Declaration->getCanonicalDecl() : nullptr, OfDeclaration);
}

void Piece::referToType(QualType Type) {
  SplitQualType Parts =
      Type.isNull() ? SplitQualType() : Type.getCanonicalType().split();
  add(Parts.Quals.getAsOpaqueValue());
  refer(Parts.Ty, OfType);
}

void Piece::referToObject(QualType Type) {
  referToType(Type);
  if (Type.isNull() || Unit.isForPairing())
    return;
  describeTypedefs(*this, Type);
  if (const RecordDecl *Record =
          Type->getBaseElementTypeUnsafe()->getAsRecordDecl())
    refer(Record->getDefinition(), OfLayout);
}

} // namespace ompnames
