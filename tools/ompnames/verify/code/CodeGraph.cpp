//===- CodeGraph.cpp - What the readers of each kind of code share --------===//

#include "verify/code/CodeGraph.h"
#include "object/format/Bitcode.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace llvm;

namespace ompnames::verify {

bool isLocationString(StringRef Bytes) {
  constexpr size_t Longest = 1 << 16;
  return hasPrefix(Bytes, ";") &&
         hasSuffix(Bytes.take_front(Longest).split('\0').first, ";;");
}

bool CodeNode::addIfInstrumentation(StringRef Name) {
  constexpr StringLiteral Prefixes[] = {
      "__asan",      "__assert",    "__cyg_profile",
      "__fentry",    "__hwasan",    "__llvm_",
      "__msan",      "__prof",      "__sancov",
      "__sanitizer", "__stack_chk", "__tsan",
      "__ubsan",     "_Unwind_",    "__clang_call_terminate",
      "__x86_",      "mcount"};
  for (StringRef Prefix : Prefixes)
    if (hasPrefix(Name, Prefix)) {
      addSign(Prefix);
      return true;
    }
  return false;
}

void CodeNode::addReference(const Referent &To) {
  if (addIfInstrumentation(To.Name))
    return;
  add(To.Name, To.Offset);
  if (To.Name.empty()) {
    References.push_back(To.Key);
  } else {
    addOperation(To.Name);
    Externals.push_back(To.Name);
  }
  if (To.Name == "memset")
    addSign("may initialise its variables");
  if (To.IsThroughGot && !To.Name.empty())
    addSign("position-independent");
}

/// Whether \p Text has something like kernels.h or solver.cpp:12.
static bool namesSourceFile(StringRef Text) {
  constexpr StringLiteral Extensions[] = {
      "c",   "cc",  "cpp", "cu",  "cuh", "cxx", "def", "h",   "hh", "hpp",
      "hxx", "icc", "inc", "inl", "ipp", "tcc", "tpp", "txx", "C",  "H"};
  return any_of(drop_begin(split(Text, '.')), [&](StringRef Rest) {
    return is_contained(Extensions, Rest.take_while(isAlnum));
  });
}

void CodeNode::addConstant(StringRef Bytes) {
  // The zeros at the end may be padding.
  Bytes = Bytes.rtrim('\0');
  bool IsPath = !Bytes.contains('\0') && namesSourceFile(Bytes);
  // Units spell __FILE__ in different ways.
  StringRef Kept = IsPath ? Bytes.substr(Bytes.rfind('/') + 1) : Bytes;
  add(Kept);
  if (!Kept.empty())
    addOperation(Kept);
  if (IsPath)
    addSign(Bytes);
}

const CodeNode &CodeGraph::node(uint64_t Key) {
  auto [Slot, IsNew] = Described.try_emplace(Key);
  if (IsNew) {
    Slot->second = describe(Key);
    for (auto [Variable, Done] : Slot->second.Accesses)
      Most[Variable] = std::max(Most[Variable], Done);
  }
  return Slot->second;
}

static uint64_t hashAsSet(std::vector<uint64_t> &Hashes) {
  sort(Hashes);
  return std::accumulate(
      Hashes.begin(), std::unique(Hashes.begin(), Hashes.end()), uint64_t(0));
}

std::optional<Fingerprint> CodeGraph::fingerprint(ArrayRef<uint64_t> Roots) {
  // Numbering nodes as they are met makes the shape count, but no address.
  std::unordered_map<uint64_t, size_t> Numbers;
  std::vector<uint64_t> Met;
  auto NumberOf = [&](uint64_t Key) {
    auto [Number, IsUnmet] = Numbers.try_emplace(Key, Met.size());
    if (IsUnmet)
      Met.push_back(Key);
    return Number->second;
  };
  for_each(Roots, NumberOf);
  CodeNode Whole;
  SetVector<StringRef> Externals;
  Fingerprint Result;
  for (size_t Next = 0; Next != Met.size(); ++Next) {
    const CodeNode &Node = node(Met[Next]);
    if (!Guard.charge(1 + Node.References.size() + Node.Operations.size()))
      return std::nullopt;
    Whole.add(Node.Hash);
    if (Node.Flow != hash_code(0))
      Whole.addFlow(Node.Flow);
    append_range(Whole.Operations, Node.Operations);
    append_range(Whole.Signs, Node.Signs);
    Externals.insert(Node.Externals.begin(), Node.Externals.end());
    if (Node.Variable) {
      VariableUse &Use = Result.Variables.emplace_back(*Node.Variable);
      for (uint64_t Function : std::exchange(AllFunctions, {}))
        node(Function);
      Use.Seen = Most[Met[Next]];
      Use.Most = std::max(Use.Most, Use.Seen);
    }
    for (uint64_t Reference : Node.References)
      Whole.add(NumberOf(Reference));
  }
  Result.Hash = Whole.Hash;
  Result.Flow = Whole.Flow;
  Result.Externals = {Externals.begin(), Externals.end()};
  Result.Operations = hashAsSet(Whole.Operations);
  Result.Build = hashAsSet(Whole.Signs);
  return Result;
}

static void fingerprintElf(StringRef Bytes, ArrayRef<CodeRequest *> Requests) {
  // Each kernel may reach most of its file.
  constexpr size_t MaxRereads = 16;
  ReadGuard Guard(Bytes.size() * std::min(Requests.size(), MaxRereads));
  ElfFile Elf(Bytes, Guard);
  if (Elf.machine() != ELF::EM_X86_64 &&
      !(Elf.isObject() && Elf.machine() == ELF::EM_CUDA))
    return;
  std::vector<Symbol> Symbols = Elf.readSymbols(Guard);
  bool IsImage = !Requests.front()->HostAddress;
  std::unique_ptr<CodeGraph> Graph =
      Elf.isObject() ? graphOfObject(Elf, Symbols, Guard)
                     : graphOfLinkedFile(Elf, Symbols, IsImage, Guard);
  DenseMap<StringRef, uint64_t> Addresses;
  for (const Symbol &Each : Symbols)
    if (Each.Section)
      Addresses[Each.Name] = Each.Address;
  for (CodeRequest *Request : Requests) {
    SmallVector<uint64_t> Roots = {Request->HostAddress
                                       ? Request->HostAddress
                                       : Addresses.lookup(Request->Name)};
    for (StringRef Name : Request->Others)
      Roots.push_back(Addresses.lookup(Name));
    if (!is_contained(Roots, 0))
      Request->Result = Graph->fingerprint(Roots);
    if (Request->Result)
      Request->Result->IsComplete = Elf.isObject();
  }
}

void takeFingerprints(ArrayRef<CodeRequest *> Requests) {
  MapVector<const char *, std::vector<CodeRequest *>> ByPlace;
  for (CodeRequest *Each : Requests)
    ByPlace[Each->Bytes.data()].push_back(Each);
  MapVector<StringRef, std::vector<CodeRequest *>> ByContents;
  for (const auto &[Place, Own] : ByPlace)
    append_range(ByContents[Own.front()->Bytes], Own);

  std::vector<ArrayRef<CodeRequest *>> Modules;
  for (const auto &[Bytes, Own] : ByContents)
    if (isBitcode(Bytes))
      Modules.emplace_back(Own);
    else
      fingerprintElf(Bytes, Own);
  fingerprintBitcode(Modules);
}

} // namespace ompnames::verify
