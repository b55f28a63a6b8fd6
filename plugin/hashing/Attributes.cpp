//===- Attributes.cpp - Describe the attributes that can change code ------===//

#include "ast/Directives.h"
#include "core/Compat.h"
#include "hashing/Piece.h"

namespace ompnames {

using namespace clang;

/// These have a printer of their own.
static bool isPrintedByHand(const Attr &Attribute) {
  return isa<AlignedAttr, LoopHintAttr, OMPAllocateDeclAttr,
             OMPDeclareSimdDeclAttr>(Attribute);
}

static void addWrittenAttribute(Piece &Code, const Attr &Attribute) {
  SmallVector<const Stmt *, 4> Operands = operandsOf(Attribute);
  if (isPrintedByHand(Attribute) ||
      compat::printsOperandsOfAttributes(Operands))
    return Code.addPrinted(
        [&](raw_ostream &OS) { Attribute.printPretty(OS, Code.Unit.Policy); });
  Code.add(Attribute.getKind());
  for (const Stmt *Operand : Operands)
    Body(Code).walk(Operand);
}

void describeOperands(Piece &Code, const Attr &Attribute) {
  for (const Stmt *Operand : operandsOf(Attribute))
    if (Operand && !isa<IntegerLiteral, StringLiteral>(
                       cast<Expr>(Operand)->IgnoreParenImpCasts()))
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

void describeOuterAttribute(Piece &Code, const Attr &Attribute) {
  // The C library's depend on its version, and on the options.
  if ((Attribute.isImplicit() && !isFromPragma(Attribute)) ||
      leavesCodeAlone(Attribute) ||
      Code.View.Sources.isInSystemHeader(
          Code.View.Sources.getExpansionLoc(Attribute.getLocation())))
    return;
  if (const auto *Section = dyn_cast<PragmaClangTextSectionAttr>(&Attribute))
    return Code.add(Section->getName());
  addWrittenAttribute(Code, Attribute);
  describeOperands(Code, Attribute);
}

void describeAttributes(Piece &Code, const Decl &Declaration) {
  for (const Attr *Attribute : Declaration.attrs()) {
    if (const auto *Cleanup = dyn_cast<CleanupAttr>(Attribute))
      Code.referTo(Cleanup->getFunctionDecl());
    if ((Attribute->isImplicit() || Attribute->isInherited()) &&
        !isa<OMPAllocateDeclAttr>(Attribute)) {
      describeOuterAttribute(Code, *Attribute);
      continue;
    }
    addWrittenAttribute(Code, *Attribute);
    // A variable's alignment is hashed as a number.
    if (!isa<AlignedAttr>(Attribute) || !isa<VarDecl>(Declaration))
      describeOperands(Code, *Attribute);
  }
}

} // namespace ompnames
