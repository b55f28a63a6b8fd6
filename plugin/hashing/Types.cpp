//===- Types.cpp - Describe types and layouts -----------------------------===//

#include "hashing/Corrections.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

namespace ompnames {

using namespace clang;

static void describeTag(Piece &Code, const TagDecl &Tag) {
  if (const auto *Enum = dyn_cast<EnumDecl>(&Tag)) {
    Code.referToType(Enum->getIntegerType());
    correctEnumeration(Code, *Enum);
  }
  if (Code.Unit.IsForPairing)
    return;
  for (const DeclContext *Scope = &Tag; Scope; Scope = Scope->getParent()) {
    if (Code.Unit.IsForFollowing && Scope->isFunctionOrMethod())
      break;
    if (const auto *Named = dyn_cast<NamedDecl>(Scope))
      Code.add(Named->getIdentifier() ? Named->getName() : "");
  }
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Tag);
  if (!Instance)
    return;
  auto Arguments = llvm::to_vector<8>(Instance->getTemplateArgs().asArray());
  while (!Arguments.empty()) {
    TemplateArgument Next = Arguments.pop_back_val();
    if (Next.getKind() == TemplateArgument::Type)
      Code.referToType(Next.getAsType());
    else if (Next.getKind() == TemplateArgument::Pack)
      llvm::append_range(Arguments, Next.pack_elements());
    else
      Code.addPrinted([&](raw_ostream &OS) {
        Next.print(Code.Unit.Policy, OS, /*IncludeType=*/false);
      });
  }
}

/// As a template deduces it from __FILE__, with the length of a path.
static bool isReferenceToText(const Type &Type) {
  QualType Target = Type.getPointeeType();
  return Type.isReferenceType() && Target->isArrayType() &&
         Target.isConstQualified() &&
         Target->getArrayElementTypeNoTypeQual()->isCharType();
}

void describeType(Piece &Code, const Type &Type) {
  const ASTContext &Context = Code.View.Context;
  Code.add(Type.getTypeClass());
  if (const TagDecl *Tag = Type.getAsTagDecl()) {
    describeTag(Code, *Tag);
  } else if (isa<BuiltinType>(Type) && Type.isIntegerType()) {
    // `long` and `long long` make the same code, and `char` has either sign.
    Code.add(Context.getIntWidth({&Type, 0}), Type.isSignedIntegerType());
  } else if (const auto *Array = dyn_cast<ArrayType>(&Type)) {
    if (const auto *Sized = dyn_cast<ConstantArrayType>(Array))
      Code.add(Sized->getSize().getLimitedValue());
    Code.referToType(Array->getElementType());
  } else if (const auto *Function = dyn_cast<FunctionType>(&Type)) {
    // Each call shows the types that it passes.
    Code.add(Function->getCallConv());
  } else if (const auto *Atomic = dyn_cast<AtomicType>(&Type)) {
    Code.referToObject(Atomic->getValueType());
  } else if (Type.getPointeeType().isNull()) {
    Code.addPrinted([&](raw_ostream &OS) {
      QualType(&Type, 0).print(OS, Code.Unit.Policy);
    });
  } else if (!isReferenceToText(Type)) {
    Code.referToType(Type.getPointeeType());
  }
}

void describeLayout(Piece &Code, const RecordDecl &Record) {
  if (Record.isInvalidDecl() || Record.isDependentType() ||
      !Record.isCompleteDefinition() || Code.View.Depths.isTooDeep(Record))
    return;
  const ASTContext &Context = Code.View.Context;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Record);
  Code.add(Layout.getSize().getQuantity(), Layout.getAlignment().getQuantity(),
           Record.canPassInRegisters());
  for (const FieldDecl *Field : Record.fields()) {
    Code.add(Layout.getFieldOffset(Field->getFieldIndex()));
    if (Field->isBitField())
      Code.add(
          Field->getBitWidth()->EvaluateKnownConstInt(Context).getZExtValue());
    Code.referToObject(Field->getType());
  }
  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  if (!Class)
    return;
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
    Code.add(Base.isVirtual() ? Layout.getVBaseClassOffset(Part).getQuantity()
                              : Layout.getBaseClassOffset(Part).getQuantity());
    Code.referToObject(Base.getType());
  }
  correctBases(Code, *Class);
  // Their order decides the slots of the virtual table.
  if (Class->isPolymorphic())
    for (const CXXMethodDecl *Method : Class->methods())
      if (Method->isVirtual() && !Method->isImplicit()) {
        Code.add(Method->getNameAsString(), Method->isConst());
        for (const ParmVarDecl *Parameter : Method->parameters())
          Code.referToType(Parameter->getType());
      }
}

} // namespace ompnames
