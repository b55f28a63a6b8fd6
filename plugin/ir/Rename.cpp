//===- Rename.cpp - Replace all that is transient in a module -------------===//

#include "ir/Rename.h"
#include "core/Compat.h"
#include "core/Transient.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/MD5.h"
#include <map>

namespace ompnames {

using namespace llvm;

GlobalVariable &replaceString(GlobalVariable &Old, StringRef Bytes) {
  Constant *Text =
      ConstantDataArray::getString(Old.getContext(), Bytes, /*AddNull=*/false);
  auto *New = new GlobalVariable(
      *Old.getParent(), Text->getType(), Old.isConstant(), Old.getLinkage(),
      Text, "", &Old, Old.getThreadLocalMode(), Old.getAddressSpace());
  New->copyAttributesFrom(&Old);
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  // With typed pointers the array's length is part of the address's type.
  Old.replaceAllUsesWith(ConstantExpr::getPointerCast(New, Old.getType()));
  Old.eraseFromParent();
  return *New;
}

/// Sets field \p Index of the struct that \p Record holds.
static void setField(GlobalVariable &Record, unsigned Index, uint64_t Number) {
  auto *Old = cast<ConstantStruct>(Record.getInitializer());
  SmallVector<Constant *, 5> Fields;
  for (Value *Field : Old->operands())
    Fields.push_back(cast<Constant>(Field));
  Fields[Index] = ConstantInt::get(Fields[Index]->getType(), Number);
  Record.setInitializer(ConstantStruct::get(Old->getType(), Fields));
}

/// An ident_t is {0, flags, 0, length, string}.
static void updateIdentLengths(Module &Code) {
  constexpr unsigned LengthField = 3, StringField = 4;
  StructType *Ident =
      StructType::getTypeByName(Code.getContext(), "struct.ident_t");
  for (GlobalVariable &Record : Code.globals()) {
    if (Record.getValueType() != Ident || !Record.hasInitializer() ||
        !isa<ConstantStruct>(Record.getInitializer()))
      continue;
    Constant *Fields = Record.getInitializer();
    const auto *String = dyn_cast<GlobalVariable>(
        Fields->getOperand(StringField)->stripPointerCasts());
    if (String && !Fields->getAggregateElement(LengthField)->isNullValue())
      setField(Record, LengthField,
               String->getValueType()->getArrayNumElements() - 1);
  }
}

static void renameSymbol(GlobalValue &Symbol, const std::string &Name) {
  auto *Object = dyn_cast<GlobalObject>(&Symbol);
  Comdat *Old = Object ? Object->getComdat() : nullptr;
  if (Old && Old->getName() == Symbol.getName()) {
    Comdat *New = Symbol.getParent()->getOrInsertComdat(Name);
    New->setSelectionKind(Old->getSelectionKind());
    for (GlobalObject *Member : to_vector<4>(Old->getUsers()))
      Member->setComdat(New);
    Symbol.getParent()->getComdatSymbolTable().erase(Symbol.getName());
  }
  Symbol.setName(Name);
}

/// A function's coverage record finds its counters by the MD5 of its name.
static void renameCoverageRecord(Module &Code, StringRef Old, StringRef New) {
  auto RecordName = [](StringRef Function) {
    return "__covrec_" + utohexstr(MD5Hash(Function)) + "u";
  };
  if (GlobalVariable *Record = Code.getNamedGlobal(RecordName(Old))) {
    setField(*Record, 0, MD5Hash(New));
    renameSymbol(*Record, RecordName(New));
  }
}

/// Clang's strings are ";file;function;line;column;;" and, for a mapped
/// variable, ";name;file;line;column;;". The function's name can hold
/// "(lambda at file:line:column)". For included text, Flang has loc(...
/// "file":line:column ...).
static std::string remapLocation(StringRef Location, const Paths &Files) {
  std::string Result = Location.str();
  for (size_t At = Result.size(); At > 0; --At) {
    StringRef Before = StringRef(Result).take_front(At);
    if (Before.back() != ';' && Before.back() != '"' &&
        !Before.consume_back(" at "))
      continue;
    StringRef Field = StringRef(Result).drop_front(At).split(';').first;
    if (!Field.contains('/'))
      continue;
    if (auto Mapped = Files.remap(Field))
      Result.replace(At, Field.size(), *Mapped);
  }
  return Result;
}

static void rewriteStrings(Module &Code, const Paths &Files, Rewriter Rewrite) {
  bool LocationChanged = false;
  for (GlobalVariable &String : make_early_inc_range(Code.globals())) {
    // On a GPU the profile runtime reads these from outside the image.
    bool IsProfileName = hasPrefix(String.getName(), "__profn_");
    const auto *Data =
        String.hasInitializer() && (String.hasLocalLinkage() || IsProfileName)
            ? dyn_cast<ConstantDataArray>(String.getInitializer())
            : nullptr;
    if (!Data || !Data->isString())
      continue;
    StringRef Old = Data->getAsString();
    std::optional<std::string> New = Rewrite(Old);
    // A program's own strings have names.
    bool IsLocation =
        !String.hasName() && (Old.front() == ';' || hasPrefix(Old, "loc("));
    if (IsLocation && Files.hasPrefixMap())
      New = remapLocation(New ? *New : Old, Files);
    if (!New || *New == Old)
      continue;
    if (IsProfileName)
      renameCoverageRecord(Code, Old, *New);
    replaceString(String, *New);
    LocationChanged |= IsLocation;
  }
  if (LocationChanged)
    updateIdentLengths(Code);
}

namespace {

/// Lists every node that a module's units and functions lead to.
class NodeCollector {
public:
  explicit NodeCollector(const Module &Code) {
    for (DICompileUnit *Unit : Code.debug_compile_units())
      add(Unit);
    for (const Function &Each : Code) {
      addAttachments(Each);
      if (Each.getSubprogram())
        addBody(Each);
    }
  }

  void add(Metadata *Root) {
    auto *Node = dyn_cast_or_null<MDNode>(Root);
    // Locations are many, and only their scopes matter.
    while (auto *Location = dyn_cast_or_null<DILocation>(Node)) {
      add(Location->getRawInlinedAt());
      Node = Location->getScope();
    }
    if (Node)
      Nodes.insert(Node);
  }

  template <typename Owner> void addAttachments(const Owner &Annotated) {
    Attachments.clear();
    Annotated.getAllMetadata(Attachments);
    for (const auto &[Kind, Node] : Attachments)
      add(Node);
  }

  void addBody(const Function &Body) {
    for (const Instruction &Each : instructions(Body)) {
      addAttachments(Each);
      compat::forEachDebugRecordNode(Each, [&](MDNode *Node) { add(Node); });
      for (const Value *Operand : Each.operands())
        if (const auto *Wrapped = dyn_cast<MetadataAsValue>(Operand))
          add(Wrapped->getMetadata());
    }
  }

  ArrayRef<MDNode *> finish() {
    for (size_t Next = 0; Next < Nodes.size(); ++Next)
      for (Metadata *Operand : Nodes[Next]->operands())
        add(Operand);
    return Nodes.getArrayRef();
  }

private:
  SetVector<MDNode *> Nodes;
  SmallVector<std::pair<unsigned, MDNode *>, 4> Attachments;
};

/// For each stand-in's file, the node of the real file. That usually exists.
DenseMap<const Metadata *, DIFile *> findRealFiles(ArrayRef<MDNode *> Nodes) {
  std::map<std::pair<StringRef, StringRef>, DIFile *> ByPath;
  for (MDNode *Node : Nodes)
    if (auto *File = dyn_cast<DIFile>(Node))
      ByPath.try_emplace({File->getDirectory(), File->getFilename()}, File);

  DenseMap<const Metadata *, DIFile *> RealFiles;
  for (const auto &[Path, File] : ByPath) {
    auto Alias = splitAlias(Path.second);
    if (!Alias)
      continue;
    LLVMContext &Context = File->getContext();
    if (auto Real = ByPath.find({Path.first, Alias->File});
        Real != ByPath.end())
      RealFiles[File] = Real->second;
    else if (Alias->Checksum.empty())
      RealFiles[File] = DIFile::get(Context, Alias->File, Path.first);
    else
      RealFiles[File] = DIFile::get(
          Context, Alias->File, Path.first,
          DIFile::ChecksumInfo<StringRef>(DIFile::CSK_MD5, Alias->Checksum));
  }
  return RealFiles;
}

} // namespace

/// Rewrites the names of functions in debug and profile metadata, and points
/// whatever refers to a stand-in's file at the real one.
static void rewriteMetadata(Module &Code, Rewriter Rewrite) {
  NodeCollector Collector(Code);
  ArrayRef<MDNode *> Nodes = Collector.finish();
  auto RealFiles = findRealFiles(Nodes);
  for (MDNode *Node : Nodes) {
    bool MayNameFunction = isa<DISubprogram, MDTuple>(Node);
    for (unsigned I = 0; I < Node->getNumOperands(); ++I) {
      Metadata *Operand = Node->getOperand(I);
      if (isa_and_nonnull<DIFile>(Operand)) {
        if (DIFile *Real = RealFiles.lookup(Operand))
          Node->replaceOperandWith(I, Real);
      } else if (MayNameFunction && isa_and_nonnull<MDString>(Operand)) {
        if (auto Name = Rewrite(cast<MDString>(Operand)->getString()))
          Node->replaceOperandWith(I, MDString::get(Code.getContext(), *Name));
      }
    }
  }
}

std::vector<MDNode *> findDebugNodes(const Module &Code) {
  NodeCollector Collector(Code);
  for (const GlobalVariable &Variable : Code.globals())
    Collector.addAttachments(Variable);
  return Collector.finish();
}

void renameModule(Module &Code, const Paths &Files, Rewriter Rewrite) {
  for (GlobalValue &Symbol : Code.global_values())
    if (auto Name = Rewrite(Symbol.getName()))
      renameSymbol(Symbol, *Name);
  rewriteStrings(Code, Files, Rewrite);
  rewriteMetadata(Code, Rewrite);

  if (auto Mapped = Files.remap(Code.getSourceFileName()))
    Code.setSourceFileName(*Mapped);
  if (auto Mapped = Files.remap(Code.getModuleIdentifier()))
    Code.setModuleIdentifier(*Mapped);
}

} // namespace ompnames
