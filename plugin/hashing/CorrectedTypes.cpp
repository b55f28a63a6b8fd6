//===- CorrectedTypes.cpp - What scheme 3 adds for types ------------------===//

#include "hashing/Corrections.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

namespace ompnames {

using namespace clang;

static void correctTypedef(Piece &Code, const TypedefNameDecl &Alias) {
  QualType Type = Alias.getUnderlyingType();
  if (unsigned Bits = Alias.getMaxAlignment();
      Bits && !(Code.View.Depths.hasLayout(Type) &&
                Bits == Code.View.Context.getTypeAlign(Type)))
    Code.correct("aligned", Bits);
  // The type itself shows what the others do.
  for (const Attr *Attribute : Alias.attrs())
    if (!isa<AlignedAttr, ModeAttr>(Attribute))
      correctAttribute(Code, *Attribute);
}

void correctTypedefs(Piece &Code, QualType Type) {
  while (!Type.isCanonical()) {
    if (const auto *Alias = Type->getAs<TypedefType>()) {
      if (Alias->getDecl()->hasAttrs())
        correctTypedef(Code, *Alias->getDecl());
      Type = Alias->desugar();
    } else if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
      Type = Array->getElementType();
    } else {
      return;
    }
  }
}

void correctEnumeration(Piece &Code, const EnumDecl &Enumeration) {
  if (unsigned Bits = Enumeration.getMaxAlignment())
    Code.correct("aligned", Bits);
}

/// These decide what the virtual table and the type's description hold.
void correctBases(Piece &Code, const CXXRecordDecl &Class) {
  if (!Class.isDynamicClass())
    return;
  for (const auto &Base : llvm::enumerate(Class.bases()))
    if (Base.value().isVirtual() ||
        Base.value().getAccessSpecifier() != AS_public)
      Code.correct(Base.index(), Base.value().isVirtual(),
                   Base.value().getAccessSpecifier() == AS_public);
  for (const CXXMethodDecl *Method : Class.methods())
    if (Method->isVirtual() &&
        (Method->getRefQualifier() || Method->isVolatile()))
      Code.correct(Method->getRefQualifier(), Method->isVolatile());
}

void correctFunctionType(Piece &Code, const FunctionType &Function) {
  FunctionType::ExtInfo Info = Function.getExtInfo();
  if (Info.getNoReturn() || Info.getRegParm() || Info.getNoCallerSavedRegs())
    Code.correct(Info.getNoReturn(), Info.getRegParm(),
                 Info.getNoCallerSavedRegs());
  const auto *Prototype = dyn_cast<FunctionProtoType>(&Function);
  if (!Prototype)
    return;
  if (Prototype->isVariadic())
    Code.correct("variadic", Prototype->getNumParams());
  if (Prototype->hasExtParameterInfos())
    for (FunctionProtoType::ExtParameterInfo Parameter :
         Prototype->getExtParameterInfos())
      Code.correct(Parameter.getOpaqueValue());
}

void correctNothrow(Piece &Code, const FunctionType &Function) {
  const auto *Prototype = dyn_cast<FunctionProtoType>(&Function);
  if (Prototype &&
      !isUnresolvedExceptionSpec(Prototype->getExceptionSpecType()) &&
      Prototype->isNothrow())
    Code.correct("noexcept");
}

} // namespace ompnames
