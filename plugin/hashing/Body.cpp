//===- Body.cpp - Describe the statements of one piece --------------------===//
//
// Two regions must hash alike only if they compile to the same code. Their text
// is not enough, as each name in it may stand for something else:
//
//   for (Cell &C : Grid) C.Mass *= Scale;
//
// depends on the layout of Cell, on the value of a constant Scale, and on
// Grid's begin() and end(), which the text doesn't mention.
//
// So the tree is walked, and each node gives these, in this order:
//
//   1. its class and its type;
//   2. if it is a literal, a trait or a name: its value or target, and no more;
//   3. what changes its meaning from outside, such as a `requires`;
//   4. what the language implies: calls, and the layouts behind pointers;
//   5. what the node holds that printing doesn't show;
//   6. its own text, from Clang's printer, with the children left out;
//   7. its children.
//
// Step 6 makes sure that an operator or a clause that nobody here thought of is
// still hashed. The order of the steps is part of every name. So that one more
// case renames little, the usual case adds nothing: not `++i` nor a bare
// `i++;`, only `r = i++`. test/edits looks for more.
//
//===----------------------------------------------------------------------===//

#include "ast/Directives.h"
#include "ast/Implied.h"
#include "core/Compat.h"
#include "hashing/Piece.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/ADT/bit.h"

namespace ompnames {

using namespace clang;

void Body::walk(const Stmt *Root) {
  Waiting.push_back(Root);
  while (!Waiting.empty()) {
    const Stmt *Next = Waiting.pop_back_val();
    size_t FirstOperand = Waiting.size();
    Code.add(Next ? Next->getStmtClass() : Stmt::NoStmtClass);
    if (Next)
      visit(*Next);
    Code.add(Waiting.size() - FirstOperand);
    std::reverse(Waiting.begin() + FirstOperand, Waiting.end());
  }
}

static bool tellsPosition(const SourceView &View, const Stmt &Node) {
  return isa<PredefinedExpr, SourceLocExpr>(Node) ||
         (isa<IntegerLiteral>(Node) &&
          View.macroThatSpells(Node.getBeginLoc()) == "__LINE__");
}

void Body::visit(const Stmt &Node) {
  if (Code.Unit.isForEdits() && tellsPosition(Code.View, Node))
    return;
  if (const auto *Expression = dyn_cast<Expr>(&Node)) {
    addTypeOf(*Expression);
    if (StringRef Bytes = compat::embeddedBytes(Node); !Bytes.empty())
      return Code.add(Bytes);
    if (addValue(*Expression))
      return;
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node))
    return addName(*Name->getDecl());
  if (const auto *String = dyn_cast<StringLiteral>(&Node))
    return addString(*String);
  addSurroundings(Node);
  describeCalls(Code, Node);
  addImplied(Node);
  addUnprinted(Node);
  addOwnText(Node);
  appendOperands(Node);
}

static FPOptionsOverride pragmasOf(const Expr &Expression) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Expression))
    return Binary->hasStoredFPFeatures() ? Binary->getStoredFPFeatures()
                                         : FPOptionsOverride();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Expression))
    return Unary->getFPOptionsOverride();
  if (const auto *Call = dyn_cast<CallExpr>(&Expression))
    return Call->getFPFeatures();
  const auto *Conversion = dyn_cast<CastExpr>(&Expression);
  return Conversion ? Conversion->getFPFeatures() : FPOptionsOverride();
}

/// In an instantiation, Sema gives a conversion or a unary operator what the
/// pragmas change in the options. Only the rounding is free of -Ofast there.
static uint64_t roundingOf(const Expr &Expression,
                           const LangOptions &Language) {
  auto Describe = [](FPOptions Options) {
    return hashOf(Options.getRoundingMode(), Options.isFPConstrained());
  };
  return Describe(Expression.getFPFeaturesInEffect(Language)) ^
         Describe(FPOptions::defaultWithoutTrailingStorage(Language));
}

static void addFloatingPointPragmas(Piece &Code, const Expr &Expression) {
  const LangOptions &Language = Code.View.Context.getLangOpts();
  QualType Type = Expression.getType();
  bool IsFloating =
      Type->hasFloatingRepresentation() || Type->isAnyComplexType();
  if (uint64_t Pragmas = pragmasOf(Expression).getAsOpaqueInt()) {
    if (Code.IsInstantiated && isa<CastExpr, UnaryOperator>(Expression))
      Pragmas = roundingOf(Expression, Language);
    if (Pragmas || IsFloating)
      Code.add(Pragmas);
    return;
  }
  if (IsFloating)
    Code.add(
        Expression.getFPFeaturesInEffect(Language).getAsOpaqueInt() ^
        FPOptions::defaultWithoutTrailingStorage(Language).getAsOpaqueInt());
}

void Body::addTypeOf(const Expr &Expression) {
  QualType Type = Expression.getType();
  // The length may be that of a path. Where it matters, a declaration has it.
  if (Type.isNull() || (Type->isConstantArrayType() &&
                        Type->getArrayElementTypeNoTypeQual()->isCharType()))
    return;
  Code.referToObject(Type);
  addArrayBounds(Type);
  addFloatingPointPragmas(Code, Expression);
}

/// For a node that stands in the tree several times, and is evaluated once.
void Body::addOnce(const Stmt *Shared, const Stmt *Contents) {
  auto [Number, IsNew] = Numbers.try_emplace(Shared, Numbers.size());
  Code.add(Number->second);
  if (IsNew)
    Waiting.push_back(Contents);
}

void Body::addArrayBounds(QualType Type) {
  while (!Type.isNull() && Type->isVariablyModifiedType()) {
    const ArrayType *Array = Type->getAsArrayTypeUnsafe();
    if (const auto *Variable = dyn_cast_or_null<VariableArrayType>(Array))
      addOnce(Variable->getSizeExpr(), Variable->getSizeExpr());
    Type = Array ? Array->getElementType() : Type->getPointeeType();
  }
}

/// For literals, traits and the like, of which only the value reaches a kernel.
bool Body::addValue(const Expr &Expression) {
  bool IsLeaf = Expression.child_begin() == Expression.child_end() &&
                !isa<DeclRefExpr, SourceLocExpr, OpaqueValueExpr,
                     CXXDefaultArgExpr, CXXDefaultInitExpr>(Expression);
  Expr::EvalResult Result;
  if ((!IsLeaf && !isa<ConstantExpr, UnaryExprOrTypeTraitExpr, OffsetOfExpr,
                       CXXNoexceptExpr>(Expression)) ||
      Expression.getType().isNull() || Expression.isValueDependent() ||
      !Expression.EvaluateAsInt(Result, Code.View.Context))
    return false;
  const llvm::APSInt &Value = Result.Val.getInt();
  for (unsigned Word = 0; Word < Value.getNumWords(); ++Word)
    Code.add(Value.getRawData()[Word]);
  return true;
}

void Body::addString(const StringLiteral &String) {
  SmallVector<std::string, 2> Parts;
  for (SourceLocation Part :
       llvm::make_range(String.tokloc_begin(), String.tokloc_end())) {
    if (Part.isInvalid())
      continue;
    SmallString<64> Buffer;
    StringRef Text =
        Lexer::getSpelling(Code.View.Sources.getSpellingLoc(Part), Buffer,
                           Code.View.Sources, Code.View.Context.getLangOpts());
    if (Code.View.isBuildDependent(Part, Text.trim('"')))
      Code.Reaches |= CodeFacts::FileName;
    else
      Parts.push_back(Text.str());
  }
  if (Parts.size() == String.getNumConcatenated() ||
      String.getBeginLoc().isInvalid())
    return Code.add(String.getBytes());
  for (const std::string &Part : Parts)
    Code.add(Part);
}

/// Leaves out the path in each "(lambda at path:line:column)".
void Body::addFunctionName(StringRef Text) {
  while (!Text.empty()) {
    auto [Before, After] = Text.split(" at ");
    Code.add(Before);
    if (!After.empty())
      Code.Reaches |= CodeFacts::FileName;
    Text = After.split(':').second;
  }
}

/// Whether code generation may use the value in place of the variable.
static bool isFolded(const VarDecl &Variable) {
  const Expr *Value = Variable.getInit();
  QualType Type = Variable.getType();
  return Value && !isa<ParmVarDecl>(Variable) && !Value->isValueDependent() &&
         (Type.isConstQualified() || Type->isReferenceType()) &&
         (Variable.hasConstantInitialization() ||
          Value->isEvaluatable(Variable.getASTContext()));
}

void Body::declare(const ValueDecl &Variable) {
  if (!Numbers.try_emplace(Variable.getCanonicalDecl(), Numbers.size()).second)
    return;
  if (const auto *Part = dyn_cast<BindingDecl>(&Variable))
    Waiting.push_back(Part->getBinding());
  const auto *Object = dyn_cast<VarDecl>(&Variable);
  if (!Object)
    return;
  describeStorage(Code, *Object);
  addArrayBounds(Object->getType());
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Object))
    addBrackets(*Parameter);
  // No statement declares what Sema makes for a clause.
  if (Object->isImplicit() && !isa<ParmVarDecl>(Object))
    Waiting.push_back(Object->getInit());
  else if (isFolded(*Object))
    Code.referTo(Object);
}

void Body::addName(const ValueDecl &Target) {
  const auto *Variable = dyn_cast<VarDecl>(&Target);
  if (isa<BindingDecl>(Target) || (Variable && Variable->hasLocalStorage()))
    declare(Target);
  auto Local = Numbers.find(Target.getCanonicalDecl());
  Code.add(Local != Numbers.end());
  if (Local != Numbers.end())
    Code.add(Local->second);
  else
    Code.referTo(&Target);
}

/// The initialiser is a child of the declaration's statement.
void Body::addDeclared(const Decl &Declaration) {
  const auto *Variable = dyn_cast<VarDecl>(&Declaration);
  if (!Variable)
    return;
  if (!Variable->hasLocalStorage())
    return Code.referTo(Variable);
  Numbers.try_emplace(Variable->getCanonicalDecl(), Numbers.size());
  describeStorage(Code, *Variable);
  if (const auto *Whole = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Part : Whole->bindings())
      declare(*Part);
}

/// Arithmetic on a pointer, or its conversion to a base, depends on the layout
/// behind it.
static bool usesPointee(const Stmt &Node) {
  if (const auto *Conversion = dyn_cast<CastExpr>(&Node))
    return !Conversion->path_empty();
  if (const auto *Step = dyn_cast<UnaryOperator>(&Node))
    return Step->isIncrementDecrementOp();
  const auto *Binary = dyn_cast<BinaryOperator>(&Node);
  return Binary ? Binary->isAdditiveOp() || Binary->isCompoundAssignmentOp() ||
                      Binary->isPtrMemOp()
                : isa<MemberExpr, AtomicExpr, CXXDeleteExpr>(Node);
}

void Body::addImplied(const Stmt &Node) {
  if (const Stmt *Operand = impliedOperand(Node))
    Waiting.push_back(Operand);
  if (usesPointee(Node)) {
    Code.referToObject(cast<Expr>(Node).getType()->getPointeeType());
    for (const Stmt *Operand : Node.children())
      Code.referToObject(cast<Expr>(Operand)->getType()->getPointeeType());
  }
}

void Body::addUnprinted(const Stmt &Node) {
  llvm::TypeSwitch<const Stmt *>(&Node)
      .Case([&](const CastExpr *Conversion) {
        Code.add(Conversion->getCastKind());
        if (reinterpretsPointer(*Conversion))
          Code.Reaches |= CodeFacts::Cast;
      })
      // `Object.Base::run()` is no virtual call.
      .Case([&](const MemberExpr *Member) {
        Code.add(Member->hasQualifier());
        Code.referTo(Member->getMemberDecl());
      })
      .Case([&](const DeclStmt *Group) {
        for (const Decl *Declared : Group->decls())
          addDeclared(*Declared);
      })
      .Case([&](const CXXCatchStmt *Catch) {
        if (Catch->getExceptionDecl())
          addDeclared(*Catch->getExceptionDecl());
      })
      // By value or by reference.
      .Case([&](const CapturedStmt *Region) {
        for (const CapturedStmt::Capture &Captured : Region->captures())
          Code.add(Captured.getCaptureKind());
      })
      // `Cell()` clears the object first, and `Cell C;` doesn't.
      .Case([&](const CXXConstructExpr *Construction) {
        Code.add(Construction->requiresZeroInitialization());
      })
      .Case([&](const CXXNewExpr *New) {
        Code.referToObject(New->getAllocatedType());
      })
      .Case([&](const InitListExpr *List) {
        Code.referTo(List->getInitializedFieldInUnion());
      })
      // A template's argument that points into an object has no expression.
      .Case([&](const clang::ConstantExpr *Argument) {
        if (!isa<OpaqueValueExpr>(Argument->getSubExpr()))
          return;
        if (APValue Value = Argument->getAPValueResult(); Value.isLValue()) {
          Code.add(Value.getLValueOffset().getQuantity());
          Code.referTo(targetOf(Value));
        }
      })
      // The `a` of `a ?: b`.
      .Case([&](const OpaqueValueExpr *Repeated) {
        addOnce(Repeated, Repeated->getSourceExpr());
      })
      // In a default argument, __builtin_LINE() gives the caller's line.
      .Case([&](const CXXDefaultArgExpr *Argument) {
        DefaultUse = Argument->getUsedLocation();
      })
      .Case([&](const SourceLocExpr *Place) {
        Code.Reaches |= CodeFacts::FileName;
        Code.add(Code.View.pointAt(Place->getLocation()).Line,
                 Code.View.pointAt(DefaultUse).Line);
      });
}

namespace {

class WithoutChildren : public PrinterHelper {
public:
  explicit WithoutChildren(const Stmt &Node) : Node(&Node) {}
  /// The strings of an asm statement need not be its children.
  bool handledStmt(Stmt *Next, raw_ostream &) override {
    return Next != Node && !(isa<AsmStmt>(Node) && isa<StringLiteral>(Next));
  }

private:
  const Stmt *Node;
};

} // namespace

void Body::addOwnText(const Stmt &Node) {
  // These say nothing of their own but the spelling of names and types, and
  // for some the printer would recurse through a declaration or a body.
  if (isa<CastExpr, CallExpr, MemberExpr, CXXConstructExpr, InitListExpr,
          LambdaExpr, OpaqueValueExpr, CompoundStmt, DeclStmt, IfStmt, ForStmt,
          WhileStmt, SwitchStmt, CXXForRangeStmt, CapturedStmt>(Node))
    return;
  // The printer has no suffix for it, and crashes.
  if (const auto *Number = dyn_cast<FloatingLiteral>(&Node);
      Number && Number->getType()->isBFloat16Type())
    return Code.add(
        llvm::bit_cast<uint64_t>(Number->getValueAsApproximateDouble()));
  if (!isa<OMPExecutableDirective, BinaryOperator>(Node))
    for (QualType Written : writtenTypesOf(Node)) {
      Code.referToObject(Written);
      addArrayBounds(Written);
    }
  WithoutChildren Helper(Node);
  Code.addPrinted([&](raw_ostream &OS) {
    Node.printPretty(OS, &Helper, Code.Unit.Policy);
  });
}

/// `[0 ... 9] = x` stands for one expression many times.
void Body::addInitialisers(const InitListExpr &List) {
  const Expr *Previous = nullptr;
  for (const Expr *Value : List.inits()) {
    Code.add(Value == Previous);
    if (Value != Previous)
      Waiting.push_back(Value);
    Previous = Value;
  }
}

/// Leaves out what never runs: templates that it names may be instantiated in
/// one unit and not in another.
void Body::appendOperands(const Stmt &Node) {
  auto AppendChildren = [&](const Stmt *Parent) {
    llvm::append_range(Waiting, Parent->children());
  };
  llvm::TypeSwitch<const Stmt *>(&Node)
      .Case([&](const OMPExecutableDirective *Directive) {
        appendParts(*Directive, Waiting);
      })
      .Case([&](const CapturedStmt *Region) {
        llvm::append_range(Waiting, Region->capture_inits());
        Waiting.push_back(Region->getCapturedStmt());
      })
      // Its body is a piece of its own, if it is called.
      .Case([&](const LambdaExpr *Lambda) {
        llvm::append_range(Waiting, Lambda->capture_inits());
      })
      .Case(
          [&](const BlockExpr *Block) { Waiting.push_back(Block->getBody()); })
      .Case([&](const GenericSelectionExpr *Generic) {
        Waiting.push_back(Generic->getResultExpr());
      })
      // A call of a function with variants, which refers to all of them.
      .Case([&](const PseudoObjectExpr *Variant) {
        if (isa<CallExpr>(Variant->getSyntacticForm()))
          Waiting.push_back(Variant->getSyntacticForm());
        else
          AppendChildren(Variant);
      })
      .Case([&](const IfStmt *If) {
        if (If->isConstexpr()) {
          auto Taken = If->getNondiscardedCase(Code.View.Context);
          Waiting.append({If->getInit(), If->getConditionVariableDeclStmt(),
                          Taken ? *Taken : nullptr});
          return;
        }
        Code.add(If->getStatementKind(), If->hasInitStorage(),
                 If->hasElseStorage());
        AppendChildren(If);
      })
      // __func__ and its kin.
      .Case([&](const PredefinedExpr *Name) {
        if (Name->getFunctionName())
          addFunctionName(Name->getFunctionName()->getBytes());
      })
      .Case([&](const InitListExpr *List) { addInitialisers(*List); })
      .Default(AppendChildren);
}

} // namespace ompnames
