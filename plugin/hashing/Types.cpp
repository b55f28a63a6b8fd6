//===- Types.cpp - Describe types and layouts -----------------------------===//

#include "hashing/Piece.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

namespace ompnames {

using namespace clang;

static void describeTypedef(Piece &Code, const TypedefNameDecl &Alias) {
  QualType Type = Alias.getUnderlyingType();
  if (unsigned Bits = Alias.getMaxAlignment();
      Bits && !(Code.View.Depths.hasLayout(Type) &&
                Bits == Code.View.Context.getTypeAlign(Type)))
    Code.add("aligned", Bits);
  // The type itself shows what the others do.
  for (const Attr *Attribute : Alias.attrs())
    if (!isa<AlignedAttr, ModeAttr>(Attribute))
      describeOuterAttribute(Code, *Attribute);
}

void describeTypedefs(Piece &Code, QualType Type) {
  while (!Type.isCanonical()) {
    if (const auto *Alias = Type->getAs<TypedefType>()) {
      if (Alias->getDecl()->hasAttrs())
        describeTypedef(Code, *Alias->getDecl());
      Type = Alias->desugar();
    } else if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
      Type = Array->getElementType();
    } else {
      return;
    }
  }
}

void describeCallingRules(Piece &Code, const FunctionType &Function) {
  FunctionType::ExtInfo Info = Function.getExtInfo();
  if (Info.getNoReturn() || Info.getRegParm() || Info.getNoCallerSavedRegs())
    Code.add(Info.getNoReturn(), Info.getRegParm(),
             Info.getNoCallerSavedRegs());
  const auto *Prototype = dyn_cast<FunctionProtoType>(&Function);
  if (!Prototype)
    return;
  if (Prototype->isVariadic())
    Code.add("variadic", Prototype->getNumParams());
  if (Prototype->hasExtParameterInfos())
    for (FunctionProtoType::ExtParameterInfo Parameter :
         Prototype->getExtParameterInfos())
      Code.add(Parameter.getOpaqueValue());
}

bool isKnownNothrow(const FunctionType &Function) {
  const auto *Prototype = dyn_cast<FunctionProtoType>(&Function);
  return Prototype &&
         !isUnresolvedExceptionSpec(Prototype->getExceptionSpecType()) &&
         Prototype->isNothrow();
}

static void describeTag(Piece &Code, const TagDecl &Tag) {
  if (const auto *Enum = dyn_cast<EnumDecl>(&Tag)) {
    Code.referToType(Enum->getIntegerType());
    if (unsigned Bits = Enum->getMaxAlignment())
      Code.add("aligned", Bits);
  }
  if (Code.Unit.isForPairing())
    return;
  for (const DeclContext *Scope = &Tag; Scope; Scope = Scope->getParent()) {
    if (Code.Unit.For == Purpose::Following && Scope->isFunctionOrMethod())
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

/// What its virtual table holds, and the description of its type.
static void describeDynamicClass(Piece &Code, const CXXRecordDecl &Class) {
  for (const auto &Base : llvm::enumerate(Class.bases()))
    if (Base.value().isVirtual() ||
        Base.value().getAccessSpecifier() != AS_public)
      Code.add(Base.index(), Base.value().isVirtual(),
               Base.value().getAccessSpecifier() == AS_public);
  for (const CXXMethodDecl *Method : Class.methods())
    if (Method->isVirtual() &&
        (Method->getRefQualifier() || Method->isVolatile()))
      Code.add(Method->getRefQualifier(), Method->isVolatile());
  // Their order decides the slots.
  for (const CXXMethodDecl *Method : Class.methods())
    if (Method->isVirtual() && !Method->isImplicit()) {
      Code.add(Method->getNameAsString(), Method->isConst());
      for (const ParmVarDecl *Parameter : Method->parameters())
        Code.referToType(Parameter->getType());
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
  if (Class->isDynamicClass())
    describeDynamicClass(Code, *Class);
}

} // namespace ompnames
