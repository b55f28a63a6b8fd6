//===- SyntheticFunctions.cpp - Give a region a parent of our making ------===//

#include "ast/SyntheticFunctions.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

namespace ompnames {

using namespace clang;

/// `void Symbol()` or `T Symbol(T)`, unmangled, which no lookup can find.
static FunctionDecl *createFunction(ASTContext &Context, StringRef Symbol,
                                    SourceLocation Loc,
                                    ArrayRef<QualType> Parameters = {}) {
  QualType Type = Context.getFunctionType(
      Parameters.empty() ? Context.VoidTy : Parameters.front(), Parameters, {});
  FunctionDecl *Function = FunctionDecl::Create(
      Context, Context.getTranslationUnitDecl(), Loc, Loc,
      &Context.Idents.get(Symbol), Type, /*TInfo=*/nullptr, SC_Extern);
  SmallVector<ParmVarDecl *, 1> Declared;
  for (QualType Parameter : Parameters)
    Declared.push_back(ParmVarDecl::Create(Context, Function, Loc, Loc, nullptr,
                                           Parameter, nullptr, SC_None,
                                           nullptr));
  Function->setParams(Declared);
  Function->setImplicit();
  Function->addAttr(AsmLabelAttr::CreateImplicit(Context, Symbol));
  return Function;
}

void emitUnderHolder(CompilerInstance &Compiler,
                     OMPExecutableDirective &Directive, StringRef Holder) {
  FunctionDecl *Function =
      createFunction(Compiler.getASTContext(), Holder, Directive.getEndLoc());
  Function->setBody(&Directive);
  Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Function));
  // With a body, coverage would list the holder as an unused function.
  Function->setBody(nullptr);
}

Expr *afterCallOf(ASTContext &Context, StringRef Symbol, bool PassesValue,
                  Expr &Value) {
  SourceLocation At = Value.getBeginLoc();
  QualType Type = Value.getType().getUnqualifiedType();
  Expr *Argument =
      PassesValue && Value.isGLValue()
          ? ImplicitCastExpr::Create(Context, Type, CK_LValueToRValue, &Value,
                                     nullptr, VK_PRValue, {})
          : &Value;
  FunctionDecl *Function =
      createFunction(Context, Symbol, At, {&Type, size_t(PassesValue)});
  Function->addAttr(NoThrowAttr::CreateImplicit(Context));
  Expr *Name = DeclRefExpr::Create(Context, {}, {}, Function, false, At,
                                   Function->getType(), VK_LValue);
  Expr *Callee = ImplicitCastExpr::Create(
      Context, Context.getPointerType(Function->getType()),
      CK_FunctionToPointerDecay, Name, nullptr, VK_PRValue, {});
  Expr *Call =
      CallExpr::Create(Context, Callee, {&Argument, size_t(PassesValue)},
                       Function->getReturnType(), VK_PRValue, At, {});
  if (PassesValue && !Value.isGLValue())
    return Call;
  return BinaryOperator::Create(Context, Call, &Value, BO_Comma,
                                Value.getType(), Value.getValueKind(),
                                Value.getObjectKind(), At, {});
}

void declareForDevice(Decl &Declaration) {
  using Mark = OMPDeclareTargetDeclAttr;
  Declaration.addAttr(Mark::CreateImplicit(
      Declaration.getASTContext(), Mark::MT_To, Mark::DT_Any,
      /*IndirectExpr=*/nullptr, /*Indirect=*/false, /*Level=*/0));
}

void emitStaticLocals(CompilerInstance &Compiler, ArrayRef<VarDecl *> Variables,
                      StringRef Holder) {
  ASTContext &Context = Compiler.getASTContext();
  SourceLocation At = Variables.front()->getLocation();
  SmallVector<Decl *, 4> Group(Variables.begin(), Variables.end());
  FunctionDecl *Function = createFunction(Context, Holder, At);
  Function->setBody(new (Context) DeclStmt(
      DeclGroupRef::Create(Context, Group.data(), Group.size()), At, At));
  declareForDevice(*Function);
  Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Function));
}

void adoptLambda(FunctionDecl &Lambda, StringRef Symbol) {
  CXXRecordDecl *Closure = cast<CXXMethodDecl>(Lambda).getParent();
  // The closure is a member of its old scope's list, so that stays as it is.
  DeclContext *WrittenIn = Closure->getLexicalDeclContext();
  Closure->setDeclContext(
      createFunction(Lambda.getASTContext(), Symbol, Lambda.getLocation()));
  Closure->setLexicalDeclContext(WrittenIn);
}

} // namespace ompnames
