//===- CodeGraph.h - What the readers of each kind of code share ----------===//

#ifndef OMPNAMES_TOOL_VERIFY_CODE_CODEGRAPH_H
#define OMPNAMES_TOOL_VERIFY_CODE_CODEGRAPH_H

#include "object/format/ElfFile.h"
#include "object/startup/X86Decoder.h"
#include "verify/code/Fingerprint.h"
#include "llvm/ADT/Hashing.h"
#include <unordered_map>

namespace ompnames::verify {

using namespace object;

/// What an instruction or a pointer refers to.
struct Referent {
  /// Empty for another node of the graph.
  llvm::StringRef Name;
  uint64_t Key = 0;
  uint64_t Offset = 0;
  /// The instruction loads its address, and does not reach it.
  bool IsThroughGot = false;
};

/// A function or a piece of data.
struct CodeNode {
  llvm::hash_code Hash = llvm::hash_code(0);
  llvm::hash_code Flow = llvm::hash_code(0);
  std::vector<uint64_t> Operations, Signs;
  /// The nodes that it refers to, in order, and what it does to them.
  std::vector<uint64_t> References;
  std::vector<std::pair<uint64_t, Access>> Accesses;
  std::vector<llvm::StringRef> Externals;
  /// Set if it is a variable. One that starts as zero is there to be written.
  std::optional<VariableUse> Variable;

  template <typename... T> void add(const T &...Parts) {
    Hash = llvm::hash_combine(Hash, Parts...);
  }
  template <typename... T> void addFlow(const T &...Parts) {
    Flow = llvm::hash_combine(Flow, Parts...);
  }
  template <typename... T> void addOperation(const T &...Parts) {
    Operations.push_back(llvm::hash_combine(Parts...));
  }
  void addSign(llvm::StringRef Sign) {
    Signs.push_back(llvm::hash_value(Sign));
  }

  void addReference(const Referent &To);
  void addConstant(llvm::StringRef Bytes);
  /// Returns whether \p Name is that of a symbol or a section which only some
  /// flag brings in, and then adds the sign.
  bool addIfInstrumentation(llvm::StringRef Name);
};

/// Clang's record of a position, which spells the path as the unit saw it.
bool isLocationString(llvm::StringRef Bytes);

/// What the instruction at an address refers to outside its own function.
using ReferenceFinder = llvm::function_ref<std::optional<Referent>(
    const x86::Instruction &, uint64_t Address)>;

/// Returns false if an instruction is not known.
bool addX86Function(CodeNode &Node, uint64_t Start, llvm::StringRef Bytes,
                    ReferenceFinder Find);

class CodeGraph {
public:
  explicit CodeGraph(ReadGuard &Guard) : Guard(Guard) {}
  virtual ~CodeGraph() = default;

  std::optional<Fingerprint> fingerprint(llvm::ArrayRef<uint64_t> Roots);

protected:
  virtual CodeNode describe(uint64_t Key) = 0;

  ReadGuard &Guard;
  /// The functions whose accesses to variables count, reached or not.
  std::vector<uint64_t> AllFunctions;

private:
  const CodeNode &node(uint64_t Key);

  std::unordered_map<uint64_t, CodeNode> Described;
  std::unordered_map<uint64_t, Access> Most;
};

// The keys of these graphs are addresses.
std::unique_ptr<CodeGraph> graphOfObject(const ElfFile &Elf,
                                         llvm::ArrayRef<Symbol> Symbols,
                                         ReadGuard &Guard);
std::unique_ptr<CodeGraph> graphOfLinkedFile(const ElfFile &Elf,
                                             llvm::ArrayRef<Symbol> Symbols,
                                             bool IsImage, ReadGuard &Guard);

/// The requests of each list are for the same bytes.
void fingerprintBitcode(llvm::ArrayRef<llvm::ArrayRef<CodeRequest *>> Modules);

} // namespace ompnames::verify

#endif
