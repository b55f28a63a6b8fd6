//===- Metadata.cpp - Restore real files and names in metadata ------------===//

#include "ir/Metadata.h"
#include "core/Compat.h"
#include "core/Transient.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include <map>

namespace ompnames {

using namespace llvm;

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
    if (Node && Seen.insert(Node).second)
      Nodes.push_back(Node);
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
    return Nodes;
  }

private:
  std::vector<MDNode *> Nodes;
  DenseSet<const MDNode *> Seen;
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

void rewriteMetadata(Module &Code, Rewriter Rewrite) {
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

} // namespace ompnames
