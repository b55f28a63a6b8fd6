//===- CodeHash.cpp - Hash a region's code, and all that it reaches -------===//

#include "hashing/CodeHash.h"
#include "core/Compat.h"
#include "hashing/Piece.h"
#include "clang/AST/Attr.h"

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

/// A directive's own end is that of its pragma.
static SourceLocation endOf(const Stmt &Region) {
  const Stmt *Last = &Region;
  while (const auto *Directive = dyn_cast<OMPExecutableDirective>(Last)) {
    if (!Directive->hasAssociatedStmt())
      break;
    Last = Directive->getRawStmt();
  }
  return Last->getEndLoc();
}

CodeFacts CodeHasher::ofRegion(const OMPExecutableDirective &Directive,
                               SourceLocation Origin) {
  Piece Region(*this);
  Region.IsInstantiated = isInInstantiation(
      Directive.getInnermostCapturedStmt()->getCapturedDecl());
  Body Text(Region);
  // A captured variable is an argument, even if it is a global.
  for (const CapturedStmt::Capture &Each :
       Directive.getCapturedStmt(llvm::omp::OMPD_target)->captures())
    if (Each.capturesVariable() || Each.capturesVariableByCopy())
      if (const VarDecl *Variable = Each.getCapturedVar();
          !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Variable))
        Text.declare(*Variable);
  Text.walk(&Directive);
  describeSource(Region, {Origin, endOf(Directive)});
  return finish(Region);
}

CodeFacts CodeHasher::ofDeclaration(const Decl &Declaration) {
  Piece Use(*this);
  Use.referTo(&Declaration);
  return finish(Use);
}

uint64_t CodeHasher::ofCapturedTypes(const OMPExecutableDirective &Directive) {
  Piece Types(*this);
  for (const FieldDecl *Argument :
       Directive.getCapturedStmt(llvm::omp::OMPD_target)
           ->getCapturedRecordDecl()
           ->fields())
    for (QualType Type = Argument->getType(); !Type.isNull();
         Type = Type->getPointeeType())
      Types.referToObject(Type);
  return finish(Types).Hash;
}

static void describePiece(Piece &Code, PieceReference Target) {
  using Range = decltype(CodeContext::Texts)::value_type;
  using MacroAt = decltype(CodeContext::Macros)::value_type;
  const void *At = Target.first;
  switch (static_cast<Piece::Kind>(Target.second)) {
  case Piece::OfDeclaration:
    return describeDeclaration(Code, *static_cast<const Decl *>(At));
  case Piece::OfType:
    return describeType(Code, *static_cast<const Type *>(At));
  case Piece::OfLayout:
    return describeLayout(Code, *static_cast<const RecordDecl *>(At));
  case Piece::OfMacro:
    return describeMacro(Code, *static_cast<const IdentifierInfo *>(At));
  case Piece::OfMacroInForce: {
    auto [Name, Place] = *static_cast<const MacroAt *>(At);
    return describeMacroInForce(Code, *Name, Place);
  }
  case Piece::OfText:
    auto [Begin, End] = *static_cast<const Range *>(At);
    return describeConditionalText(Code, {Begin, End});
  }
}

void CodeHasher::link(HashNode &Node, const Piece &Described) {
  Node.Hash = Described.Hash.finish();
  Node.Flags = Described.Reaches;
  for (const auto &[Target, Place] : Described.References) {
    HashNode *&Next = Known[Target];
    if (!Next) {
      Next = &Nodes.emplace_back();
      Undescribed.push_back(Target);
    }
    Node.Edges.push_back(Next);
  }
}

CodeFacts CodeHasher::finish(const Piece &Root) {
  HashNode Top;
  link(Top, Root);
  while (!Undescribed.empty()) {
    PieceReference Next = Undescribed.back();
    Undescribed.pop_back();
    Piece Code(*this);
    describePiece(Code, Next);
    link(*Known[Next], Code);
  }
  foldGraph(Top);
  return {Top.Hash, Top.Flags};
}

} // namespace ompnames
