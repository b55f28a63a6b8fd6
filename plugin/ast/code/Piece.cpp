//===- Piece.cpp - One node of the graph of a region's code ---------------===//

#include "ast/code/Piece.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

namespace ompnames {

using namespace clang;

CodeContext::CodeContext(const SourceView &View, Identities *Names)
    : View(View), Names(Names), Policy(View.Context.getLangOpts()) {
  Policy.AnonymousTagLocations = false;
}

std::string CodeContext::symbolOf(const Decl &Declaration) {
  if (!Mangler)
    Mangler.emplace(View.Context);
  return Mangler->getName(&Declaration);
}

void Piece::refer(const void *Target, Kind As) {
  if (Target)
    add(References.insert({{Target, As}, References.size()}).first->second);
  else
    add(-1);
}

void Piece::referTo(const Decl *Declaration) {
  if (Unit.Names && Declaration)
    return add(Unit.Names->ofDecl(*Declaration));
  refer(Declaration ? Declaration->getCanonicalDecl() : nullptr, OfDeclaration);
}

void Piece::referToType(QualType Type) {
  if (Unit.Names)
    return add(Unit.Names->ofType(Type));
  SplitQualType Parts =
      Type.isNull() ? SplitQualType() : Type.getCanonicalType().split();
  add(Parts.Quals.getAsOpaqueValue());
  refer(Parts.Ty, OfType);
}

void Piece::referToObject(QualType Type) {
  referToType(Type);
  if (Type.isNull() || Unit.Names)
    return;
  if (const RecordDecl *Record =
          Type->getBaseElementTypeUnsafe()->getAsRecordDecl())
    refer(Record->getDefinition(), OfLayout);
}

void Piece::referToDestructor(QualType Type) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr
                    : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition() && !Class->hasTrivialDestructor())
    referTo(Class->getDestructor());
}

} // namespace ompnames
