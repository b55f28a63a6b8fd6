//===- CodeHash.cpp - Hash what a region's code says ----------------------===//

#include "ast/CodeHash.h"
#include "ast/Statements.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/bit.h"

namespace ompnames {

using namespace clang;

CodeHasher::Result CodeHasher::ofStatement(Stmt *Root) {
  Progress Code;
  forEachStatement(Root, [&](Stmt &Node) { addNode(Code, Node); });
  return {Code.Hash.finish(), Code.UsesUnitState};
}

static void addBits(Hasher &Hash, const llvm::APInt &Value) {
  for (unsigned Word = 0; Word < Value.getNumWords(); ++Word)
    Hash.add(Value.getRawData()[Word]);
}

/// What a node says that its class, type and children don't.
static void addOwnValue(Hasher &Hash, const Stmt &Node) {
  if (const auto *Integer = dyn_cast<IntegerLiteral>(&Node))
    addBits(Hash, Integer->getValue());
  else if (const auto *Binary = dyn_cast<BinaryOperator>(&Node))
    Hash.add(Binary->getOpcodeStr());
  else if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
    Hash.add(Unary->getOpcode());
  else if (const auto *Float = dyn_cast<FloatingLiteral>(&Node))
    Hash.add(llvm::bit_cast<uint64_t>(Float->getValueAsApproximateDouble()));
  else if (const auto *Character = dyn_cast<CharacterLiteral>(&Node))
    Hash.add(Character->getValue());
  else if (const auto *Boolean = dyn_cast<CXXBoolLiteralExpr>(&Node))
    Hash.add(Boolean->getValue());
  else if (const auto *Block = dyn_cast<CompoundStmt>(&Node))
    Hash.add(Block->size());
  else if (const auto *If = dyn_cast<IfStmt>(&Node))
    Hash.add(If->getElse() != nullptr);
  else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Node))
    for (const OMPClause *Clause : Directive->clauses()) {
      if (!Clause || Clause->isImplicit())
        continue;
      Hash.add(llvm::omp::getOpenMPClauseName(Clause->getClauseKind()));
      if (const auto *Reduction = dyn_cast<OMPReductionClause>(Clause))
        Hash.add(Reduction->getNameInfo().getAsString());
    }
}

void CodeHasher::addNode(Progress &Code, Stmt &Node) {
  // These follow from the rest, and some hold the length of a path.
  if (isa<ImplicitCastExpr, ParenExpr, FullExpr, MaterializeTemporaryExpr,
          CXXBindTemporaryExpr, PredefinedExpr, SourceLocExpr>(Node))
    return;
  if (const auto *String = dyn_cast<StringLiteral>(&Node)) {
    if (!View.isBuildDependent(String->getBeginLoc(), String->getBytes()))
      Code.Hash.add(String->getBytes());
    return;
  }

  Code.Hash.add(Node.getStmtClassName());
  addOwnValue(Code.Hash, Node);
  if (const auto *Expression = dyn_cast<Expr>(&Node))
    Code.Hash.add(Ids.ofType(Expression->getType()));
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Node))
    addReference(Code, Reference->getDecl());
  else if (const auto *Member = dyn_cast<MemberExpr>(&Node))
    addReference(Code, Member->getMemberDecl());
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Node))
    addReference(Code, Construction->getConstructor());
  else if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node))
    addReference(Code, Lambda->getCallOperator());
  else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Node))
    Code.Hash.add(Size->getKind(), Ids.ofType(Size->getTypeOfArgument()));
  else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Node))
    Code.Hash.add(ofStatement(const_cast<Expr *>(Default->getExpr())).Hash);
}

void CodeHasher::addReference(Progress &Code, const ValueDecl *Target) {
  // A local's function is known already, and may differ between the sides.
  const auto *Variable = dyn_cast<VarDecl>(Target);
  if (Variable && Variable->isLocalVarDeclOrParm())
    Code.Hash.add(Variable->getName());
  else
    Code.Hash.add(Ids.ofDecl(*Target));
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Target))
    addBits(Code.Hash, Enumerator->getInitVal());
  if (Depth == Reach::OwnText)
    return;
  Result Definition = ofDefinition(*Target);
  Code.Hash.add(Definition.Hash);
  Code.UsesUnitState |= Definition.UsesUnitState;
}

CodeHasher::Result CodeHasher::ofDefinition(const ValueDecl &Target) {
  // The empty result that this leaves behind ends any recursion.
  auto [Known, IsNew] = Definitions.try_emplace(Target.getCanonicalDecl());
  if (!IsNew)
    return Known->second;

  Result Definition;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Target)) {
    if (!Function->isDependentContext() &&
        (!Function->isExternallyVisible() || isLambdaCallOperator(Function)))
      Definition = ofStatement(Function->getBody());
  } else if (const auto *Variable = dyn_cast<VarDecl>(&Target)) {
    // A constant is folded into the kernel, and so is a clause's expression.
    if (Variable->getType().isConstant(View.Context) ||
        isa<OMPCapturedExprDecl>(Variable))
      Definition =
          ofStatement(const_cast<Expr *>(Variable->getAnyInitializer()));
    else if (Variable->hasGlobalStorage() && !Variable->isExternallyVisible() &&
             Variable->hasAttr<OMPDeclareTargetDeclAttr>())
      Definition.UsesUnitState = true;
  }
  return Definitions[Target.getCanonicalDecl()] = Definition;
}

} // namespace ompnames
