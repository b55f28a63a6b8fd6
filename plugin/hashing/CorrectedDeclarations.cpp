//===- CorrectedDeclarations.cpp - What scheme 3 adds for declarations ----===//

#include "ast/Directives.h"
#include "core/Compat.h"
#include "hashing/Body.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

namespace ompnames {

using namespace clang;

/// These have a printer of their own.
static bool isPrintedByHand(const Attr &Attribute) {
  return isa<AlignedAttr, LoopHintAttr, OMPAllocateDeclAttr,
             OMPDeclareSimdDeclAttr>(Attribute);
}

void addWrittenAttribute(Piece &Code, const Attr &Attribute) {
  SmallVector<const Stmt *, 4> Operands = operandsOf(Attribute);
  if (isPrintedByHand(Attribute) ||
      compat::printsOperandsOfAttributes(Operands))
    return Code.addPrinted(
        [&](raw_ostream &OS) { Attribute.printPretty(OS, Code.Unit.Policy); });
  Code.add(Attribute.getKind());
  for (const Stmt *Operand : Operands)
    Body(Code).walk(Operand);
}

void correctOperands(Piece &Code, const Attr &Attribute) {
  for (const Stmt *Operand : operandsOf(Attribute))
    if (Operand &&
        !isa<IntegerLiteral, StringLiteral>(
            cast<Expr>(Operand)->IgnoreParenImpCasts()) &&
        Code.corrects())
      Body(Code).walk(Operand);
}

/// Whether it bears only on diagnostics, or on how a symbol is named or seen.
static bool leavesCodeAlone(const Attr &Attribute) {
  return isa<WarnUnusedResultAttr, DeprecatedAttr, UnusedAttr, UsedAttr,
             FormatAttr, FormatArgAttr, SentinelAttr, AvailabilityAttr,
             DiagnoseIfAttr, OverrideAttr, FinalAttr, VisibilityAttr,
             AbiTagAttr, AsmLabelAttr, OMPDeclareTargetDeclAttr,
             OMPDeclareVariantAttr>(Attribute);
}

/// Other implicit attributes come from the options, or from the rest of the
/// unit.
static bool isFromPragma(const Attr &Attribute) {
  return isa<OptimizeNoneAttr, PragmaClangTextSectionAttr,
             OMPDeclareSimdDeclAttr, WeakAttr>(Attribute);
}

void correctAttribute(Piece &Code, const Attr &Attribute) {
  // The C library's depend on its version, and on the options.
  if ((Attribute.isImplicit() && !isFromPragma(Attribute)) ||
      leavesCodeAlone(Attribute) ||
      Code.View.Sources.isInSystemHeader(
          Code.View.Sources.getExpansionLoc(Attribute.getLocation())) ||
      !Code.corrects())
    return;
  if (const auto *Section = dyn_cast<PragmaClangTextSectionAttr>(&Attribute))
    return Code.add(Section->getName());
  addWrittenAttribute(Code, Attribute);
  correctOperands(Code, Attribute);
}

void correctStorage(Piece &Code, const VarDecl &Variable) {
  const ASTContext &Context = Code.View.Context;
  if (Variable.getTLSKind())
    Code.correct("thread-local");
  // Scheme 2 leaves out the type of a constant text.
  const Expr *Value = Variable.getInit();
  const auto *Text =
      Value ? dyn_cast<StringLiteral>(Value->IgnoreParens()) : nullptr;
  const auto *Array =
      Text ? Context.getAsConstantArrayType(Variable.getType()) : nullptr;
  if (Array && Variable.getType().isConstQualified() &&
      Array->getSize() != Text->getLength() + 1)
    Code.correct(Array->getSize().getLimitedValue());
}

void correctField(Piece &Code, const FieldDecl &Field) {
  // In a union, an offset and a type don't tell two bit-fields apart.
  if (Field.isBitField() && Field.getParent()->isUnion())
    Code.correct(Field.getBitWidth()
                     ->EvaluateKnownConstInt(Code.View.Context)
                     .getZExtValue());
  // The offset shows what these two do.
  for (const Attr *Attribute : Field.attrs())
    if (!isa<AlignedAttr, PackedAttr>(Attribute))
      correctAttribute(Code, *Attribute);
  if (const Expr *Count = compat::countOfArray(Field); Count && Code.corrects())
    Body(Code).walk(Count);
}

static void correctSignature(Piece &Code, const FunctionDecl &Latest) {
  if (const auto *Type = Latest.getType()->getAs<FunctionType>())
    correctFunctionType(Code, *Type);
  if (Latest.isMultiVersion() && Code.corrects())
    Code.View.Context.forEachMultiversionedFunctionVersion(
        &Latest, [&](const FunctionDecl *Version) { Code.referTo(Version); });
}

void correctDeclaredFunction(Piece &Code, const FunctionDecl &Latest) {
  for (const Attr *Attribute : Latest.attrs())
    correctAttribute(Code, *Attribute);
  for (const ParmVarDecl *Parameter : Latest.parameters())
    for (const Attr *Attribute : Parameter->attrs())
      correctAttribute(Code, *Attribute);
  correctSignature(Code, Latest);
  const auto *Type = Latest.getType()->getAs<FunctionProtoType>();
  // A destructor and an operator delete throw nothing unless they say so.
  bool IsNothrowByDefault = isa<CXXDestructorDecl>(Latest) ||
                            Latest.getOverloadedOperator() == OO_Delete ||
                            Latest.getOverloadedOperator() == OO_Array_Delete;
  if (Type && !IsNothrowByDefault)
    correctNothrow(Code, *Type);
  else if (Type && Type->getExceptionSpecType() == EST_NoexceptFalse)
    Code.correct("may throw");
}

void correctDefinedFunction(Piece &Code, const FunctionDecl &Definition) {
  if (!Code.View.Sources.isInSystemHeader(Definition.getLocation()))
    correctSignature(Code, *Definition.getMostRecentDecl());
}

} // namespace ompnames
