//===- Surroundings.cpp - What changes a node's meaning from outside ------===//

#include "hashing/Piece.h"

namespace ompnames {

using namespace clang;

/// With an array of variable length, `typeof` evaluates its operand.
void Body::addTypeofOperands(const Decl &Declared) {
  const auto *Variable = dyn_cast<VarDecl>(&Declared);
  const auto *Alias = dyn_cast<TypedefNameDecl>(&Declared);
  QualType Type = Variable ? Variable->getType()
                  : Alias  ? Alias->getUnderlyingType()
                           : QualType();
  while (!Type.isNull() && Type->isVariablyModifiedType()) {
    if (const auto *Of = dyn_cast<TypeOfExprType>(Type))
      Waiting.push_back(Of->getUnderlyingExpr());
    QualType Plain = Type.getSingleStepDesugaredType(Code.View.Context);
    const auto *Array = dyn_cast<ArrayType>(Type);
    Type = Plain != Type ? Plain
           : Array       ? Array->getElementType()
                         : Type->getPointeeType();
  }
}

static const Stmt *lastStatementOf(const CompoundStmt &Block) {
  for (const Stmt *Last : llvm::reverse(Block.body()))
    if (!isa<NullStmt>(Last))
      return Last;
  return nullptr;
}

void Body::noteDiscardedChildren(const Stmt &Node) {
  auto Discard = [&](std::initializer_list<const Stmt *> Children) {
    Discarded.insert(Children.begin(), Children.end());
  };
  bool IsDiscarded = Discarded.erase(&Node);
  if (const auto *Block = dyn_cast<CompoundStmt>(&Node)) {
    Discarded.insert(Block->body_begin(), Block->body_end());
    if (Yielding.erase(Block))
      Discarded.erase(lastStatementOf(*Block));
  } else if (const auto *Value = dyn_cast<StmtExpr>(&Node)) {
    if (!IsDiscarded)
      Yielding.insert(Value->getSubStmt());
  } else if (const auto *For = dyn_cast<ForStmt>(&Node)) {
    Discard({For->getInit(), For->getInc(), For->getBody()});
  } else if (const auto *While = dyn_cast<WhileStmt>(&Node)) {
    Discard({While->getBody()});
  } else if (const auto *Do = dyn_cast<DoStmt>(&Node)) {
    Discard({Do->getBody()});
  } else if (const auto *If = dyn_cast<IfStmt>(&Node)) {
    Discard({If->getThen(), If->getElse()});
  } else if (const auto *Case = dyn_cast<SwitchCase>(&Node)) {
    Discard({Case->getSubStmt()});
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Node)) {
    if (Directive->hasAssociatedStmt())
      Discard({Directive->getRawStmt()});
  } else if (const auto *Comma = dyn_cast<BinaryOperator>(&Node)) {
    if (Comma->isCommaOp())
      Discard({Comma->getLHS(), IsDiscarded ? Comma->getRHS() : nullptr});
  } else if (const auto *Conversion = dyn_cast<CastExpr>(&Node)) {
    if (Conversion->getCastKind() == CK_ToVoid)
      Discard({Conversion->getSubExpr()});
  } else if (IsDiscarded && isa<ParenExpr, LabelStmt, AttributedStmt>(Node)) {
    Discard({*Node.child_begin()});
  }
}

void Body::addBrackets(const ParmVarDecl &Parameter) {
  // It has the type of a pointer, whatever its brackets hold.
  const ArrayType *Declared =
      Parameter.getOriginalType()->getAsArrayTypeUnsafe();
  if (!Declared)
    return;
  constexpr int Static = 1;
  const auto *Sized = dyn_cast<ConstantArrayType>(Declared);
  const auto *Variable = dyn_cast<VariableArrayType>(Declared);
  if (static_cast<int>(Declared->getSizeModifier()) == Static)
    Code.add("static", Sized ? Sized->getSize().getLimitedValue() : 0);
  if (const Expr *Bound = Variable ? Variable->getSizeExpr() : nullptr;
      Bound && Bound->HasSideEffects(Code.View.Context))
    Waiting.push_back(Bound);
}

void Body::addSurroundings(const Stmt &Node) {
  if (const auto *Group = dyn_cast<DeclStmt>(&Node))
    for (const Decl *Declared : Group->decls())
      addTypeofOperands(*Declared);
  else if (const auto *Attributed = dyn_cast<AttributedStmt>(&Node))
    for (const Attr *Attribute : Attributed->getAttrs())
      describeOperands(Code, *Attribute);
  else if (isa<OMPAtomicDirective>(Node) && Code.View.DefaultMemoryOrder)
    Code.add(*Code.View.DefaultMemoryOrder);

  // In C++ the two forms of ++ differ in more than their spelling.
  if (Code.View.Context.getLangOpts().CPlusPlus)
    return;
  if (const auto *Step = dyn_cast<UnaryOperator>(&Node);
      Step && Step->isPostfix() && !Discarded.contains(Step))
    Code.add("postfix");
  noteDiscardedChildren(Node);
}

} // namespace ompnames
