//===- Declarations.cpp - Describe what a name in the code stands for -----===//

#include "ast/Implied.h"
#include "core/Compat.h"
#include "hashing/Piece.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "llvm/ADT/StringExtras.h"

namespace ompnames {

/// APFloat's inline functions need a symbol that would stop the plugin from
/// loading in another Clang.
static std::string bitsOf(const llvm::APFloat &Number) {
  llvm::FoldingSetNodeID Words;
  Number.Profile(Words);
  llvm::BumpPtrAllocator Storage;
  llvm::FoldingSetNodeIDRef Kept = Words.Intern(Storage);
  return {reinterpret_cast<const char *>(Kept.getData()),
          Kept.getSize() * sizeof(unsigned)};
}

using namespace clang;

void describeStorage(Piece &Code, const VarDecl &Variable) {
  const Expr *Value = Variable.getInit();
  const auto *Text = Value && Variable.getType().isConstQualified()
                         ? dyn_cast<StringLiteral>(Value->IgnoreParens())
                         : nullptr;
  // The length of `const char File[] = __FILE__` stays out.
  if (!Text)
    Code.referToObject(Variable.getType());
  Code.referTo(destructorOf(Variable.getType()));
  Code.add(Variable.getMaxAlignment());
  describeAttributes(Code, Variable);
  if (Variable.getTLSKind())
    Code.add("thread-local");
  if (const auto *Array =
          Code.View.Context.getAsConstantArrayType(Variable.getType());
      Text && Array && Array->getSize() != Text->getLength() + 1)
    Code.add(Array->getSize().getLimitedValue());
}

static void describeVariable(Piece &Code, const VarDecl &First) {
  const VarDecl *Initialised = nullptr;
  const Expr *Value = First.getAnyInitializer(Initialised);
  const VarDecl &Variable = Value ? *Initialised : *First.getMostRecentDecl();
  ASTContext &Context = Code.View.Context;
  bool IsConstant = Variable.getType().isConstant(Context);
  if (const CXXRecordDecl *Class =
          Variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl())
    IsConstant &= !Class->hasDefinition() || !Class->hasMutableFields();
  // A value computed at run time may differ between two units' copies.
  IsConstant &= !Value || Variable.hasConstantInitialization();

  bool IsExternal = Variable.isExternallyVisible();
  if (Variable.hasGlobalStorage()) {
    // A constant's symbol may hold template arguments that don't matter.
    Code.add(IsExternal && !(IsConstant && Value && Code.Unit.isForPairing())
                 ? Code.Unit.symbolOf(Variable)
                 : Variable.getNameAsString());
    auto Mapping = OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(
        Variable.getMostRecentDecl());
    bool IsLinked = Mapping && (*Mapping == OMPDeclareTargetDeclAttr::MT_Link ||
                                Code.Unit.HasSharedMemory);
    Code.add(IsLinked);
    if (IsLinked || (!IsConstant && (Mapping || Variable.isStaticLocal()))) {
      Code.Reaches |= IsExternal
                          ? CodeFacts::OtherState | CodeFacts::OtherVariable
                          : +CodeFacts::UnitState;
      if (IsExternal)
        Code.Unit.OtherState.push_back(Code.Unit.symbolOf(Variable));
    }
  }
  describeStorage(Code, Variable);
  // Other units see no more of an ordinary variable than its declaration.
  if (!IsExternal || IsConstant || Variable.getType()->isReferenceType() ||
      Code.Unit.isForEdits())
    Body(Code).walk(Value);
  else if (Value)
    Code.Reaches |= CodeFacts::Definition;
}

/// Whether a kernel's code may depend on the body. It doesn't where the linker
/// chooses the one definition, which most units can't see.
static bool bodyCounts(const CodeContext &Unit,
                       const FunctionDecl &Definition) {
  // The C library has these only when optimising.
  if (Definition.hasAttr<GNUInlineAttr>() &&
      Unit.View.Sources.isInSystemHeader(Definition.getLocation()))
    return false;
  return Definition.isInlined() || Definition.isTemplateInstantiation() ||
         !Definition.isExternallyVisible() || Unit.isForEdits();
}

static void describeMethod(Piece &Code, Body &Text,
                           const CXXMethodDecl &Method) {
  forEachImpliedCall(Method, [&](const Decl *Callee) { Code.referTo(Callee); });
  if (isLambdaCallOperator(&Method))
    for (const LambdaCapture &Each : Method.getParent()->captures()) {
      Code.add(Each.capturesThis(), Each.capturesVariable());
      if (Each.capturesVariable())
        Text.declare(*Each.getCapturedVar());
    }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Method))
    for (const CXXCtorInitializer *Each : Constructor->inits()) {
      Code.referTo(Each->getAnyMember());
      Text.walk(Each->getInit());
    }
}

/// Such a function uses no variable of the program's.
static bool isOfTheImplementation(const SourceView &View,
                                  const FunctionDecl &Latest) {
  const FunctionDecl &First = *Latest.getFirstDecl();
  return Latest.getBuiltinID() || First.isImplicit() ||
         (Latest.getIdentifier() && hasPrefix(Latest.getName(), "omp_")) ||
         (View.Sources.isInSystemHeader(First.getLocation()) &&
          !Latest.hasAttr<OMPDeclareTargetDeclAttr>());
}

static void describeSignature(Piece &Code, const FunctionDecl &Latest) {
  if (const auto *Type = Latest.getType()->getAs<FunctionType>())
    describeCallingRules(Code, *Type);
  if (Latest.isMultiVersion())
    Code.View.Context.forEachMultiversionedFunctionVersion(
        &Latest, [&](const FunctionDecl *Version) { Code.referTo(Version); });
}

/// Of a function that counts by its symbol.
static void describeInterface(Piece &Code, const FunctionDecl &Latest) {
  for (const Attr *Attribute : Latest.attrs())
    describeOuterAttribute(Code, *Attribute);
  for (const ParmVarDecl *Parameter : Latest.parameters())
    for (const Attr *Attribute : Parameter->attrs())
      describeOuterAttribute(Code, *Attribute);
  describeSignature(Code, Latest);
  const auto *Type = Latest.getType()->getAs<FunctionProtoType>();
  // A destructor and an operator delete throw nothing unless they say so.
  bool IsNothrowByDefault = isa<CXXDestructorDecl>(Latest) ||
                            Latest.getOverloadedOperator() == OO_Delete ||
                            Latest.getOverloadedOperator() == OO_Array_Delete;
  if (Type && !IsNothrowByDefault && isKnownNothrow(*Type))
    Code.add("noexcept");
  else if (Type && IsNothrowByDefault &&
           Type->getExceptionSpecType() == EST_NoexceptFalse)
    Code.add("may throw");
}

static void describeFunction(Piece &Code, const FunctionDecl &First) {
  const FunctionDecl &Latest = *First.getMostRecentDecl();
  for (const auto *Variant : Latest.specific_attrs<OMPDeclareVariantAttr>()) {
    Code.addPrinted(
        [&](raw_ostream &OS) { Variant->printPretty(OS, Code.Unit.Policy); });
    Body(Code).walk(Variant->getVariantFuncRef());
  }

  // Sema defines one of these only where code needs it, and it adds nothing.
  if (Latest.isTrivial())
    return Code.add(Latest.getKind(), Latest.getNumParams());
  const FunctionDecl *Definition = nullptr;
  const Stmt *Statements = First.getBody(Definition);
  if (!Statements || Definition->isDependentContext() ||
      !bodyCounts(Code.Unit, *Definition)) {
    if (Statements && !Definition->isInlined())
      Code.Reaches |= CodeFacts::Definition;
    if (!Latest.isExternallyVisible()) {
      // An alias, say, whose target is this unit's own.
      Code.Reaches |= CodeFacts::UnitState;
      Code.add(Latest.getNameAsString());
      return describeInterface(Code, Latest);
    }
    Code.add(Code.Unit.symbolOf(Latest));
    if (isOfTheImplementation(Code.View, Latest))
      return;
    Code.Reaches |= CodeFacts::OtherState;
    Code.Unit.OtherState.push_back(Code.Unit.symbolOf(Latest));
    return describeInterface(Code, Latest);
  }

  if (Definition->getIdentifier())
    Code.add(Definition->getName());
  describeAttributes(Code, *Definition);
  if (!Code.View.Sources.isInSystemHeader(Definition->getLocation()))
    describeSignature(Code, *Definition->getMostRecentDecl());
  Code.IsInstantiated = isInInstantiation(Definition);
  if (const auto *Prototype = Definition->getType()->getAs<FunctionProtoType>())
    Code.add(isKnownNothrow(*Prototype));
  Code.referToObject(Definition->getReturnType());
  Body Text(Code);
  for (const ParmVarDecl *Parameter : Definition->parameters())
    Text.declare(*Parameter);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Definition))
    describeMethod(Code, Text, *Method);
  Text.walk(Statements);
  describeSource(Code, Statements->getSourceRange());
}

static void describeReduction(Piece &Code,
                              const OMPDeclareReductionDecl &Reduction) {
  Body Text(Code);
  Code.add(Reduction.getInitializerKind());
  for (const Expr *Part :
       {Reduction.getCombinerIn(), Reduction.getCombinerOut(),
        Reduction.getCombiner(), Reduction.getInitOrig(),
        Reduction.getInitPriv(), Reduction.getInitializer()})
    Text.walk(Part);
}

static void describeMapper(Piece &Code, const OMPDeclareMapperDecl &Mapper) {
  Code.addPrinted([&](raw_ostream &OS) { Mapper.print(OS, Code.Unit.Policy); });
  Body Text(Code);
  for (const OMPClause *Clause : Mapper.clauselists()) {
    for (const Stmt *Operand : Clause->children())
      Text.walk(Operand);
    if (const auto *Map = dyn_cast<OMPMapClause>(Clause))
      for (const Expr *Nested : Map->mapperlists())
        Text.walk(Nested);
  }
}

static void describeField(Piece &Code, const ValueDecl &Field) {
  if (Code.View.Depths.isTooDeep(*cast<RecordDecl>(Field.getDeclContext())))
    return Code.add(Field.getName());
  Code.add(Code.View.Context.getFieldOffset(&Field));
  const auto *Direct = dyn_cast<FieldDecl>(&Field);
  if (!Direct)
    return;
  // In a union, an offset and a type don't tell two bit-fields apart.
  if (Direct->isBitField() && Direct->getParent()->isUnion())
    Code.add(Direct->getBitWidth()
                 ->EvaluateKnownConstInt(Code.View.Context)
                 .getZExtValue());
  // The offset shows what these two do.
  for (const Attr *Attribute : Direct->attrs())
    if (!isa<AlignedAttr, PackedAttr>(Attribute))
      describeOuterAttribute(Code, *Attribute);
  if (const Expr *Count = compat::countOfArray(*Direct))
    Body(Code).walk(Count);
}

/// Whether only its name decides which function or variable this is.
static bool isPlainGlobal(const Decl &Declaration) {
  if (Declaration.getParentFunctionOrMethod() || Declaration.isTemplated())
    return false;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
    return !Function->isTemplateInstantiation() && !Function->isImplicit() &&
           !isLambdaCallOperator(Function);
  const auto *Variable = dyn_cast<VarDecl>(&Declaration);
  return Variable && Variable->hasGlobalStorage() &&
         !isTemplateInstantiation(Variable->getTemplateSpecializationKind());
}

void describeDeclaration(Piece &Code, const Decl &Declaration) {
  Code.add(Declaration.getKind());
  if (Code.Unit.isForPairing() && isPlainGlobal(Declaration))
    return Code.add(Code.Unit.symbolOf(Declaration));
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
    return describeFunction(Code, *Function);
  if (const auto *Variable = dyn_cast<VarDecl>(&Declaration))
    return describeVariable(Code, *Variable);
  if (const auto *Reduction = dyn_cast<OMPDeclareReductionDecl>(&Declaration))
    return describeReduction(Code, *Reduction);
  if (const auto *Mapper = dyn_cast<OMPDeclareMapperDecl>(&Declaration))
    return describeMapper(Code, *Mapper);
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Declaration))
    return Code.add(llvm::toString(Enumerator->getInitVal(), 10));

  const auto &Value = cast<ValueDecl>(Declaration);
  Code.referToObject(Value.getType());
  if (isa<FieldDecl, IndirectFieldDecl>(Value))
    return describeField(Code, Value);
  if (const auto *Object = dyn_cast<TemplateParamObjectDecl>(&Value))
    forEachPart(Object->getValue(), [&](const APValue &Part) {
      if (Part.isLValue() || Part.isMemberPointer())
        Code.referTo(targetOf(Part));
      // The printer rounds it.
      if (Part.isFloat())
        Code.add(bitsOf(Part.getFloat()));
    });
  // A template parameter object prints its value.
  Code.addPrinted(
      [&](raw_ostream &OS) { Value.printQualifiedName(OS, Code.Unit.Policy); });
}

} // namespace ompnames
