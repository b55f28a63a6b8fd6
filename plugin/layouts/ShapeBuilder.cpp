//===- ShapeBuilder.cpp - Record the layouts of Clang's types -------------===//

#include "layouts/ShapeBuilder.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"

namespace ompnames {

using namespace clang;

unsigned ShapeBuilder::indexOf(QualType Type) {
  const clang::Type *Bare = Type.getCanonicalType().getTypePtr();
  if (const auto *Atomic = dyn_cast<AtomicType>(Bare))
    Bare = Atomic->getValueType().getCanonicalType().getTypePtr();
  auto [Index, IsNew] = Indexes.try_emplace(Bare, Types.Shapes.size());
  if (IsNew) {
    Types.Shapes.emplace_back();
    Undescribed.push_back(Bare);
  }
  return Index->second;
}

unsigned ShapeBuilder::of(QualType Type) {
  unsigned Index = indexOf(Type);
  while (!Undescribed.empty()) {
    const clang::Type *Next = Undescribed.pop_back_val();
    Shape Described = describe(*Next);
    Types.Shapes[Indexes[Next]] = std::move(Described);
  }
  return Index;
}

unsigned ShapeBuilder::ofGlobal(const DeclaratorDecl &Global) {
  return of(cast<ValueDecl>(Global.getMostRecentDecl())->getType());
}

uint64_t ShapeBuilder::keyOfCastTarget(QualType Target) {
  const auto *Alias = Target->getAs<TypedefType>();
  return Alias && !Target->isRecordType()
             ? Ids.ofDecl(*Alias->getDecl())
             : Ids.ofType(Target.getCanonicalType().getUnqualifiedType());
}

void ShapeBuilder::addCastTarget(QualType Target) {
  uint64_t Key = keyOfCastTarget(Target);
  if (CastKeys.insert(Key).second)
    Types.CastTargets.emplace_back(Key, of(Target));
}

static StringRef plainNameOf(const TagDecl &Tag) {
  if (const TypedefNameDecl *Alias = Tag.getTypedefNameForAnonDecl())
    return Alias->getName();
  const auto *Class = dyn_cast<CXXRecordDecl>(&Tag);
  if (Class && Class->isLambda())
    return "(lambda)";
  return Tag.getIdentifier() ? Tag.getName() : "(unnamed)";
}

Shape ShapeBuilder::describe(const Type &Type) {
  Shape Result;
  Result.Handle = &Type;
  const TagDecl *Tag = Type.getAsTagDecl();
  bool IsKnown = View.Depths.hasLayout({&Type, 0});
  if (IsKnown && Type.isConstantSizeType() && !Type.isSizelessType())
    Result.Size = Type.isReferenceType()
                      ? View.Context.getTypeSizeInChars(View.Context.VoidPtrTy)
                            .getQuantity()
                      : View.Context.getTypeSizeInChars(&Type).getQuantity();
  // A template's arguments are left out: they can print to any length.
  if (Tag)
    Result.Name = plainNameOf(*Tag).str();
  else if (const auto *Builtin = dyn_cast<BuiltinType>(&Type))
    Result.Name = Builtin->getName(View.Context.getPrintingPolicy()).str();
  else
    Result.Name = Type.getTypeClassName();

  if (Type.isPointerType() || Type.isReferenceType()) {
    Result.Is = Shape::Pointer;
    Result.Element = indexOf(Type.getPointeeType());
  } else if (const auto *Array = dyn_cast<ArrayType>(&Type)) {
    Result.Is = Shape::Array;
    Result.Element = indexOf(Array->getElementType());
  } else if (const auto *Vector = dyn_cast<VectorType>(&Type)) {
    Result.Is = Shape::Array;
    Result.Element = indexOf(Vector->getElementType());
  } else if (const auto *Complex = dyn_cast<ComplexType>(&Type)) {
    Result.Is = Shape::Array;
    Result.Element = indexOf(Complex->getElementType());
  } else if (const auto *Function = dyn_cast<FunctionType>(&Type)) {
    describeFunction(Result, *Function);
  } else if (IsKnown && Type.isRecordType()) {
    describeRecord(Result, *Type.getAsRecordDecl()->getDefinition());
  } else if (IsKnown) {
    describeNumber(Result, Type);
  } else if (Type.isRecordType() && !Type.isIncompleteType() && !TooDeep &&
             View.Depths.isTooDeep(*Type.getAsRecordDecl()->getDefinition())) {
    TooDeep = Tag;
  }
  return Result;
}

void ShapeBuilder::describeNumber(Shape &Result, const Type &Type) {
  Result.Is = Shape::Other;
  if (Type.isRealFloatingType()) {
    Result.Is = Shape::Floating;
    Result.Detail = llvm::APFloat::semanticsPrecision(
        View.Context.getFloatTypeSemantics({&Type, 0}));
  } else if (Type.isIntegralOrEnumerationType()) {
    Result.Is = Shape::Integer;
    // Targets choose the sign of these, and programs seldom depend on it.
    if (!Type.isEnumeralType() && !Type.isBooleanType() &&
        !Type.isWideCharType() && &Type != View.Context.CharTy.getTypePtr())
      Result.Detail =
          Type.isSignedIntegerType() ? Shape::Signed : Shape::Unsigned;
  }
}

void ShapeBuilder::describeFunction(Shape &Result,
                                    const FunctionType &Function) {
  const auto *Prototype = dyn_cast<FunctionProtoType>(&Function);
  if (!Prototype)
    return;
  Result.Is = Shape::Function;
  auto Add = [&](std::string Name, QualType Type) {
    Member &Part = Result.Members.emplace_back();
    Part.Name = std::move(Name);
    Part.BitOffset = Result.Members.size();
    Part.Shape = indexOf(Type);
  };
  Add("result", Prototype->getReturnType());
  for (QualType Parameter : Prototype->param_types())
    Add("parameter " + std::to_string(Result.Members.size()), Parameter);
}

void ShapeBuilder::addBases(Shape &Result, const CXXRecordDecl &Derived) {
  const ASTRecordLayout &Layout = View.Context.getASTRecordLayout(&Derived);
  auto Add = [&](const CXXBaseSpecifier &Base, Member::Role Role) {
    const CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
    Member &Added = Result.Members.emplace_back();
    Added.Is = Role;
    Added.Name = plainNameOf(*Class).str();
    Added.BitOffset = View.Context.toBits(
        Role == Member::VirtualBase ? Layout.getVBaseClassOffset(Class)
                                    : Layout.getBaseClassOffset(Class));
    Added.Shape = indexOf(Base.getType());
  };
  for (const CXXBaseSpecifier &Base : Derived.bases())
    if (!Base.isVirtual())
      Add(Base, Member::Part);
  for (const CXXBaseSpecifier &Base : Derived.vbases())
    Add(Base, Member::VirtualBase);
}

void ShapeBuilder::describeRecord(Shape &Result, const RecordDecl &Record) {
  const ASTContext &Context = View.Context;
  Result.Is = Shape::Record;
  Result.At = View.pointAt(Record.getLocation());
  for (const FieldDecl *Field : Record.fields()) {
    if (Field->isBitField() && !Field->getIdentifier())
      continue;
    Member &Added = Result.Members.emplace_back();
    Added.Is = Field->isAnonymousStructOrUnion() ? Member::Part : Member::Field;
    Added.Name = Field->getName().str();
    Added.BitOffset = Context.getFieldOffset(Field);
    if (Field->isBitField())
      Added.BitWidth =
          Field->getBitWidth()->EvaluateKnownConstInt(Context).getZExtValue();
    bool ForAlignof = !Field->getType()->isReferenceType();
    Added.Alignment = Context.getDeclAlign(Field, ForAlignof).getQuantity();
    Added.Shape = indexOf(Field->getType());
    Added.At = View.pointAt(Field->getLocation());
    Added.Handle = Field;
  }
  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  if (Class && Class->isLambda())
    nameCaptures(Result.Members, *Class);
  else if (Class)
    addBases(Result, *Class);
}

void ShapeBuilder::nameCaptures(llvm::MutableArrayRef<Member> Fields,
                                const CXXRecordDecl &Closure) {
  for (auto [Field, Each] : llvm::zip(Fields, Closure.captures())) {
    Field.At = View.pointAt(Each.getLocation());
    Field.Name = Each.capturesThis() ? "this" : "an array's length";
    if (!Each.capturesVariable())
      continue;
    Field.Name = Each.getCapturedVar()->getNameAsString();
    Field.Variable = identify(*Each.getCapturedVar());
  }
}

VariableId ShapeBuilder::identify(const ValueDecl &Variable) {
  auto [Known, IsNew] = Variables.try_emplace(&Variable);
  VariableId &Id = Known->second;
  if (!IsNew)
    return Id;
  if (Variable.getLocation().isMacroID()) {
    SourceRoute Route(View, Variable.getLocation());
    Id.Origin = hashOf(Route.within(Route).position(), Route.origin());
  }
  const DeclContext *Scope = Variable.getDeclContext();
  const Decl *Function = Scope->isFunctionOrMethod()
                             ? cast<Decl>(Scope)->getNonClosureContext()
                             : nullptr;
  unsigned Line = Function ? View.pointAt(Function->getLocation()).Line : 0;
  // A namespace's variables are too many to list, so they share one key.
  auto InScope = [&](const NamedDecl &Named) {
    return hashOf(Line, Line && Named.getIdentifier() ? Named.getName() : "");
  };
  Id.InScope = InScope(Variable);
  Types.VariablesInScope.push_back(Id.InScope);
  if (Scope->isFunctionOrMethod() && Scopes.insert(Scope).second) {
    for (const Decl *Each : Scope->decls())
      if (isa<VarDecl, BindingDecl>(Each) && !Each->isImplicit())
        Types.VariablesInScope.push_back(InScope(*cast<NamedDecl>(Each)));
    if (const auto *Owner = dyn_cast<FunctionDecl>(Scope))
      for (const ParmVarDecl *Parameter : Owner->parameters())
        Types.VariablesInScope.push_back(InScope(*Parameter));
  }
  return Id;
}

} // namespace ompnames
