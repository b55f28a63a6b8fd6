//===- OffloadInfo.cpp - Read and write !omp_offload.info -----------------===//
//
// The nodes are
//
//   !{i32 0, i32 device, i32 file, !"parent", i32 line, [i32 count,] i32 order}
//   !{i32 1, !"variable", i32 flags, i32 order}
//
//===----------------------------------------------------------------------===//

#include "ir/OffloadInfo.h"
#include "core/Compat.h"
#include "llvm/IR/Constants.h"

namespace ompnames {

using namespace llvm;

std::vector<OffloadKey> readOffloadKeys(const Module &Code) {
  const NamedMDNode *Info = Code.getNamedMetadata(OffloadInfoName);
  if (!Info)
    return {};
  std::vector<OffloadKey> Keys(Info->getNumOperands());
  for (const MDNode *Node : Info->operands()) {
    auto Number = [&](unsigned Index) -> unsigned {
      return mdconst::extract<ConstantInt>(Node->getOperand(Index))
          ->getZExtValue();
    };
    auto Text = [&](unsigned Index) {
      return cast<MDString>(Node->getOperand(Index))->getString().str();
    };
    unsigned Order = Number(Node->getNumOperands() - 1);
    Keys.resize(std::max<size_t>(Keys.size(), Order + 1));
    OffloadKey &Key = Keys[Order];
    Key.IsVariable = Number(0) == 1;
    if (Key.IsVariable) {
      Key.Name.Parent = Text(1);
      Key.Flags = Number(2);
    } else {
      Key.Name = {Number(1), Number(2), Text(3), Number(4)};
      Key.Count = compat::RegionKeysHaveCount ? Number(5) : 0;
    }
  }
  return Keys;
}

void writeOffloadKeys(Module &Code, ArrayRef<OffloadKey> Keys) {
  if (Keys.empty())
    return;
  LLVMContext &Context = Code.getContext();
  auto Number = [&](unsigned Value) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Context), Value));
  };
  NamedMDNode *Info = Code.getOrInsertNamedMetadata(OffloadInfoName);
  Info->clearOperands();
  for (const OffloadKey &Key : Keys) {
    MDString *Parent = MDString::get(Context, Key.Name.Parent);
    SmallVector<Metadata *, 7> Fields;
    if (Key.IsVariable)
      Fields = {Number(1), Parent, Number(Key.Flags)};
    else
      Fields = {Number(0), Number(Key.Name.High), Number(Key.Name.Low), Parent,
                Number(Key.Name.Line)};
    if (!Key.IsVariable && compat::RegionKeysHaveCount)
      Fields.push_back(Number(Key.Count));
    Fields.push_back(Number(Info->getNumOperands()));
    Info->addOperand(MDNode::get(Context, Fields));
  }
}

} // namespace ompnames
