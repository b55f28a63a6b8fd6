//===- Identities.cpp - Hash declarations and types by what they are ------===//

#include "ast/Identities.h"
#include "core/Compat.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/Stack.h"

namespace ompnames {

using namespace clang;

FunctionDecl &parentOf(FunctionDecl &Function) {
  FunctionDecl *Parent = &Function;
  for (DeclContext *Scope = Function.getParent();
       Scope && isLambdaCallOperator(Parent); Scope = Scope->getParent()) {
    if (auto *Enclosing = dyn_cast<FunctionDecl>(Scope))
      Parent = Enclosing;
    else if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
             Class && !Class->isLambda())
      break;
  }
  return *Parent;
}

SourceLocation startOfBody(const FunctionDecl &Function) {
  const Stmt *Body = Function.getBody();
  return Body ? Body->getBeginLoc() : Function.getLocation();
}

/// The nearest declaration around \p Declaration that gives it its identity.
const NamedDecl *Identities::scopeOf(const Decl &Declaration) const {
  for (const DeclContext *Scope = Declaration.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (Locals == Style::Exact || !Scope->isInlineNamespace())
      if (const auto *Named = dyn_cast<NamedDecl>(Scope))
        return Named;
  return nullptr;
}

ArrayRef<TemplateArgument> templateArgumentsOf(const Decl &Declaration) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
    if (const auto *Arguments = Function->getTemplateSpecializationArgs())
      return Arguments->asArray();
  if (const auto *Class =
          dyn_cast<ClassTemplateSpecializationDecl>(&Declaration))
    return Class->getTemplateArgs().asArray();
  if (const auto *Variable =
          dyn_cast<VarTemplateSpecializationDecl>(&Declaration))
    return Variable->getTemplateArgs().asArray();
  return {};
}

uint64_t Identities::ofDecl(const Decl &Declaration, unsigned Wanted) {
  const Decl *Canonical = Declaration.getCanonicalDecl();
  if (auto Known = Decls.find(Canonical); Wanted == All && Known != Decls.end())
    return Known->second;
  // No cycle is known, but one must not overflow the stack.
  if (Wanted == All)
    Decls[Canonical] = 0;
  Hasher Hash;
  // In `void f(struct s *)`, C makes the struct a member of the function.
  if (const NamedDecl *Scope = scopeOf(Declaration))
    Hash.add(ofDecl(*Scope, View.Context.getLangOpts().CPlusPlus
                                ? Wanted
                                : Wanted & ~Parameters));
  if (const auto *Named = dyn_cast<NamedDecl>(&Declaration))
    addOwnParts(Hash, *Named, Wanted);
  if (Wanted == All)
    Decls[Canonical] = Hash.finish();
  return Hash.finish();
}

void Identities::addOwnParts(Hasher &Hash, const NamedDecl &Named,
                             unsigned Wanted) {
  const auto *Tag = dyn_cast<TagDecl>(&Named);
  const NamedDecl *Name = &Named;
  if (Tag && Tag->getTypedefNameForAnonDecl())
    Name = Tag->getTypedefNameForAnonDecl();
  if (Wanted & Names)
    Hash.add(Name->getIdentifier() ? Name->getName() : "",
             Name->getDeclName().getNameKind(),
             Name->getDeclName().getCXXOverloadedOperator());
  if (Wanted & TemplateArguments)
    Hash.add(ofArguments(templateArgumentsOf(Named)));
  if (Tag &&
      (!Name->getIdentifier() || Tag->getDeclContext()->isFunctionOrMethod()))
    Hash.add(ofLocalType(*Tag));

  // The return type stays out: it may be a lambda of this very function.
  const auto *Function = dyn_cast<FunctionDecl>(&Named);
  if (!Function || !(Wanted & Parameters))
    return;
  if (const auto *Prototype = Function->getType()->getAs<FunctionProtoType>()) {
    for (QualType Parameter : Prototype->param_types())
      Hash.add(ofType(Parameter.getCanonicalType().getUnqualifiedType()));
    Hash.add(Prototype->getMethodQuals().getCVRQualifiers(),
             Prototype->getRefQualifier());
  }
}

uint64_t Identities::ofLocalType(const TagDecl &Tag) {
  const auto *Closure = dyn_cast<CXXRecordDecl>(&Tag);
  if (Closure && !Closure->isLambda())
    Closure = nullptr;
  // An inline variable's or a member's initialiser numbers its own lambdas.
  const Decl *Initialised = Closure ? Closure->getLambdaContextDecl() : nullptr;
  uint64_t Owner = isa_and_nonnull<VarDecl, FieldDecl>(Initialised) &&
                           !isa<ParmVarDecl>(Initialised)
                       ? ofDecl(*Initialised)
                       : 0;
  if (Locals == Style::ByScope)
    return Owner;
  if (Locals == Style::ByNumber)
    return hashOf(Owner, Closure ? Closure->getLambdaManglingNumber()
                                 : View.Context.getManglingNumber(&Tag));

  SourceRoute Route(View, Tag.getLocation());
  const auto *Function = dyn_cast_or_null<FunctionDecl>(scopeOf(Tag));
  if (Locals != Style::Exact)
    Route.within(Function ? SourceRoute(View, Function->getLocation()) : Route);
  uint64_t Detail = 0;
  if (Locals == Style::ByGist)
    Detail = SourceRoute(View,
                         Closure ? Closure->getLambdaCallOperator()->getEndLoc()
                                 : Tag.getLocation())
                 .gist();
  else if (Locals != Style::ByPosition)
    Detail = Route.origin();
  return hashOf(Owner, Route.position(), Detail);
}

uint64_t Identities::ofArguments(ArrayRef<TemplateArgument> Arguments) {
  Hasher Hash;
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() == TemplateArgument::Type) {
      Hash.add(ofType(Argument.getAsType()));
    } else if (Argument.getKind() == TemplateArgument::Pack) {
      Hash.add(ofArguments(Argument.pack_elements()));
    } else if (Argument.getKind() == TemplateArgument::Declaration &&
               !isa<TemplateParamObjectDecl>(Argument.getAsDecl())) {
      Hash.add(ofDecl(*Argument.getAsDecl()));
    } else {
      // Values and templates print the same on both sides.
      SmallString<32> Text;
      llvm::raw_svector_ostream OS(Text);
      Argument.print(compat::policyWithoutPaths(View.Context.getLangOpts()), OS,
                     /*IncludeType=*/true);
      Hash.add(Text.str());
    }
  return Hash.finish();
}

uint64_t Identities::ofType(QualType Type) {
  if (Type.isNull())
    return 0;
  SplitQualType Canonical = Type.getCanonicalType().split();
  uint64_t Unqualified = Types.lookup(Canonical.Ty);
  if (!Unqualified) {
    // Typedefs can nest a type more deeply than Clang ever follows.
    runWithSufficientStackSpace(
        [] {}, [&] { Unqualified = ofUnqualified(*Canonical.Ty); });
    Types[Canonical.Ty] = Unqualified;
  }
  return Unqualified + Canonical.Quals.getCVRQualifiers();
}

uint64_t Identities::ofUnqualified(const Type &Type) {
  if (const TagDecl *Tag = Type.getAsTagDecl())
    return ofDecl(*Tag);
  Hasher Hash;
  Hash.add(Type.getTypeClassName(), ofType(Type.getPointeeType()));
  if (Locals == Style::ByGist && Type.isIntegerType())
    Hash.add(View.Context.getIntWidth({&Type, 0}), Type.isSignedIntegerType());
  else if (const auto *Builtin = dyn_cast<BuiltinType>(&Type))
    Hash.add(Builtin->getName(PrintingPolicy(View.Context.getLangOpts())));
  if (const auto *Array = dyn_cast<ArrayType>(&Type))
    Hash.add(ofType(Array->getElementType()));
  if (const auto *Array = dyn_cast<ConstantArrayType>(&Type))
    Hash.add(Array->getSize().getLimitedValue());
  if (const auto *Complex = dyn_cast<ComplexType>(&Type))
    Hash.add(ofType(Complex->getElementType()));
  if (const auto *Atomic = dyn_cast<AtomicType>(&Type))
    Hash.add(ofType(Atomic->getValueType()));
  if (const auto *Vector = dyn_cast<VectorType>(&Type))
    Hash.add(ofType(Vector->getElementType()), Vector->getNumElements());
  if (const auto *Integer = dyn_cast<BitIntType>(&Type))
    Hash.add(Integer->getNumBits(), Integer->isSigned());
  if (const auto *Member = dyn_cast<MemberPointerType>(&Type))
    if (!Member->isDependentType())
      Hash.add(ofDecl(*Member->getMostRecentCXXRecordDecl()));
  if (const auto *Function = dyn_cast<FunctionProtoType>(&Type)) {
    Hash.add(ofType(Function->getReturnType()), Function->isVariadic(),
             Function->getMethodQuals().getCVRQualifiers());
    for (QualType Parameter : Function->param_types())
      Hash.add(ofType(Parameter));
  }
  return Hash.finish();
}

} // namespace ompnames
