//===- Parting.cpp - Decide what is compiled together ---------------------===//

#include "link/Parting.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"
#include <map>

namespace ompnames::relink {

using namespace llvm;

namespace {

/// The address spaces of a team's memory and of constants, on both GPUs.
constexpr unsigned TeamMemory = 3, ConstantMemory = 4;

bool isKernel(const GlobalValue &Global) {
  const auto *Body = dyn_cast<Function>(&Global);
  return Body && !Body->hasLocalLinkage() &&
         (Body->getCallingConv() == CallingConv::AMDGPU_KERNEL ||
          Body->getCallingConv() == CallingConv::PTX_Kernel ||
          Body->hasFnAttribute("kernel") || KernelName::parse(Body->getName()));
}

bool isCode(const GlobalValue &Global) {
  return isa_and_nonnull<Function>(Global.getAliaseeObject());
}

/// As the record of a source position is, and its text.
bool isOnlyForRuntime(const Value &Data, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  return Depth != MaxDepth && all_of(Data.users(), [&](const User *By) {
           const auto *Call = dyn_cast<CallBase>(By);
           return Call ? isRuntimeEntry(*Call->getCalledOperand())
                       : isa<Constant>(By) && isOnlyForRuntime(*By, Depth + 1);
         });
}

std::string quoted(const Node &Global) {
  return "'" + demangle(Global.Global->getName()) + "'";
}

/// A global that has an owner, and the globals that its part gets with it.
struct Root {
  Node *Start;
  std::vector<Node *> Reached = {};
};

class Parter {
public:
  explicit Parter(ModuleGraph &Graph)
      : Graph(Graph), Target(Graph.Whole.getTargetTriple()) {}

  Parting run() {
    readUsedLists();
    addLateCalls();
    findRoots();
    Ties.grow(Roots.size());
    tieByReference();
    tiePointerUsers();
    tieHeavySharers();
    tieLibraryFunctions();
    makeGroups();
    return std::move(Result);
  }

private:
  void readUsedLists() {
    for (bool IsCompilers : {false, true}) {
      SmallVector<GlobalValue *> Members;
      collectUsedGlobalVariables(Graph.Whole, Members, IsCompilers);
      (IsCompilers ? Result.CompilerUsed : Result.Used)
          .insert(Members.begin(), Members.end());
    }
  }

  /// OpenMPOpt adds calls of these to a kernel, if the module has them.
  void addLateCalls() {
    const Function *Start = Graph.Whole.getFunction("__kmpc_target_init");
    for (StringRef Name :
         {"__kmpc_barrier_simple_generic", "__kmpc_barrier_simple_spmd",
          "__kmpc_get_hardware_num_threads_in_block",
          "__kmpc_get_hardware_thread_id_in_block", "__kmpc_get_warp_size",
          "__kmpc_kernel_end_parallel", "__kmpc_kernel_parallel"})
      if (const Function *Late = Graph.Whole.getFunction(Name); Start && Late)
        Graph.nodeOf(*Start).Edges.push_back(&Graph.nodeOf(*Late));
  }

  bool isInTeamMemory(const GlobalValue &Global) const {
    return (Target.isAMDGPU() || Target.isNVPTX()) &&
           Global.getAddressSpace() == TeamMemory;
  }

  Sharing sharingOfVariable(const GlobalVariable &Variable) const {
    constexpr unsigned MaxCopiedBytes = 256;
    if (isInTeamMemory(Variable))
      return Sharing::Copied;
    if (!Variable.hasDefinitiveInitializer())
      return Sharing::Opaque;
    // As GlobalOpt would find in the whole module.
    GlobalStatus Uses;
    bool IsOnlyRead = Variable.hasLocalLinkage() &&
                      !GlobalStatus::analyzeGlobal(&Variable, Uses) &&
                      Uses.StoredType == GlobalStatus::NotStored &&
                      Uses.Ordering == AtomicOrdering::NotAtomic;
    if (!Variable.isConstant() && !IsOnlyRead)
      return Sharing::Opaque;
    // unnamed_addr lets two be merged, but not one be doubled.
    bool HasNoIdentity =
        (IsOnlyRead && !Uses.IsCompared) || isOnlyForRuntime(Variable);
    // All of an NVIDIA image has 64 KiB of constant memory.
    bool IsCheap =
        Graph.Whole.getDataLayout().getTypeAllocSize(Variable.getValueType()) <=
            MaxCopiedBytes &&
        !(Target.isNVPTX() && Variable.getAddressSpace() == ConstantMemory);
    return Variable.hasLocalLinkage() && !Variable.hasSection() &&
                   HasNoIdentity && IsCheap
               ? Sharing::Copied
               : Sharing::Readable;
  }

  Sharing classify(const GlobalValue &Global) const {
    if (Global.isDeclarationForLinker())
      return Sharing::Copied;
    if (const auto *Variable = dyn_cast<GlobalVariable>(&Global))
      return sharingOfVariable(*Variable);
    return isCode(Global) && !Global.isInterposable() && !isKernel(Global)
               ? Sharing::Copied
               : Sharing::Opaque;
  }

  Sharing sharingOf(const Node &Global) {
    auto [Slot, IsNew] = Result.Sharings.try_emplace(&Global);
    if (IsNew)
      Slot->second = classify(*Global.Global);
    return Slot->second;
  }

  /// The globals among what \p Start reaches.
  std::vector<Node *> reachOf(Node *Start, bool WithRuntime) {
    std::vector<Node *> Reached = Graph.walk(Start, [&](const Node &Next) {
      return &Next == Start || (sharingOf(Next) != Sharing::Opaque &&
                                (WithRuntime || !isRuntimeEntry(*Next.Global)));
    });
    erase_if(Reached, [&](const Node *Next) {
      return !Next->Global || (!WithRuntime && isRuntimeEntry(*Next->Global));
    });
    return Reached;
  }

  void addRoot(Node *Start) {
    if (RootIndexes.try_emplace(Start, Roots.size()).second)
      Roots.push_back({Start});
  }

  void findRoots() {
    for (const GlobalValue &Global : Graph.Whole.global_values())
      if (Result.isKept(Global))
        addRoot(&Graph.nodeOf(Global));
    for (size_t Index = 0; Index != Roots.size(); ++Index) {
      std::vector<Node *> Reached = reachOf(Roots[Index].Start, true);
      for (Node *Next : Reached)
        if (sharingOf(*Next) != Sharing::Copied)
          addRoot(Next);
      Roots[Index].Reached = std::move(Reached);
    }
  }

  /// Puts a root with the others that were tied to \p Knot.
  void tie(const std::string &Knot, const Node *Start,
           const Twine &Reason = "") {
    auto Known = RootIndexes.find(Start);
    if (Known == RootIndexes.end())
      return;
    unsigned Index = Known->second;
    Ties.join(Knots.try_emplace(Knot, Index).first->second, Index);
    Reasons.try_emplace(Index, Reason.str());
  }

  void tieByReference() {
    for (const Root &Owned : Roots) {
      const GlobalValue &Global = *Owned.Start->Global;
      if (isa<GlobalVariable>(Global) && Global.hasSection())
        tie("sections", Owned.Start);
      if (Global.hasAppendingLinkage())
        tie("constructors", Owned.Start);
      for (Node *Next : Owned.Reached) {
        // The linker may still replace it, so no copy will do.
        bool IsReplaceable = isCode(*Next->Global) &&
                             !isKernel(*Next->Global) &&
                             Next->Global->isInterposable();
        bool IsAliasee = isa<GlobalAlias>(Global) &&
                         Next->Global == Global.getAliaseeObject();
        if ((IsReplaceable || IsAliasee) && RootIndexes.count(Next))
          for (const Node *Tied : {Owned.Start, Next})
            tie("root " + std::to_string(RootIndexes.lookup(Next)), Tied,
                "they use the weak function " + quoted(*Next));
      }
    }
  }

  void tiePointerUsers() {
    const std::string Knot = "pointers";
    // Machine code from outside the LTO may call these, and so may share a
    // team's memory with a kernel that calls it.
    bool IsOpen = false;
    for (const Root &Owned : Roots) {
      const GlobalValue &Global = *Owned.Start->Global;
      for (const Node *Next : Owned.Reached) {
        for (const Node *Exposed : Next->Exposes)
          if (!isKernel(*Exposed->Global))
            for (const Node *Tied :
                 std::array<const Node *, 2>{Owned.Start, Exposed})
              tie(Knot, Tied,
                  "they take or call function pointers, such as that to " +
                      quoted(*Exposed));
        if (isInTeamMemory(*Next->Global) && !Global.hasLocalLinkage() &&
            isCode(Global) && !isKernel(Global)) {
          IsOpen = true;
          tie(Knot, Owned.Start,
              "they call functions outside the LTO, which may call " +
                  quoted(*Owned.Start));
        }
      }
    }
    if (!Knots.count(Knot))
      return;
    for (const Root &Owned : Roots)
      if (any_of(reachOf(Owned.Start, false), [&](const Node *Next) {
            return Next->CallsPointer || (IsOpen && Next->CallsOutside);
          }))
        tie(Knot, Owned.Start);
  }

  /// An edit keeps this, although it renames the kernel.
  static uint64_t hashOfPlace(const Node &Start) {
    StringRef Name = Start.Global->getName();
    std::optional<KernelName> Kernel = KernelName::parse(Name);
    return hashOf(Kernel ? StringRef(Kernel->Parent) : Name);
  }

  /// Copies of much code would make the first link slow and the image large.
  /// Such code gets as many parts as cost no more than the program itself.
  void tieHeavySharers() {
    constexpr size_t FreeInstructions = 1000, MaxParts = 64;
    std::vector<std::vector<Node *>> Own;
    DenseMap<const Node *, unsigned> Users;
    size_t Budget = 0;
    for (const Root &Owned : Roots) {
      Own.push_back(isCode(*Owned.Start->Global) ? reachOf(Owned.Start, false)
                                                 : std::vector<Node *>());
      for (const Node *Next : Own.back())
        Budget += Users[Next]++ ? 0 : Next->Instructions;
    }
    struct Sharer {
      Node *Start, *Largest;
      size_t Copied;
    };
    std::vector<Sharer> Heavy;
    size_t Most = 0;
    for (auto [Owned, Reached] : zip(Roots, Own)) {
      Sharer User{Owned.Start, nullptr, 0};
      for (Node *Next : Reached) {
        if (Users[Next] == 1)
          continue;
        User.Copied += Next->Instructions;
        if (!User.Largest || Next->Instructions > User.Largest->Instructions)
          User.Largest = Next;
      }
      if (User.Copied <= FreeInstructions)
        continue;
      Heavy.push_back(User);
      Most = std::max(Most, User.Copied);
      Budget += FreeInstructions;
    }
    size_t Parts = Most ? std::min(MaxParts, bit_floor(Budget / Most)) : 0;
    if (Heavy.size() <= Parts)
      return;
    for (const Sharer &User : Heavy)
      tie("heavy " + std::to_string(hashOfPlace(*User.Start) % Parts),
          User.Start,
          "they share too much code to copy, such as " + quoted(*User.Largest));
  }

  /// Exported functions are many and small, as in Fortran.
  void tieLibraryFunctions() {
    constexpr unsigned Parts = 8;
    for (auto [Index, Owned] : enumerate(Roots))
      if (isCode(*Owned.Start->Global) && !isKernel(*Owned.Start->Global) &&
          !Reasons.count(Index))
        tie("functions " + std::to_string(hashOfPlace(*Owned.Start) % Parts),
            Owned.Start);
  }

  void makeGroups() {
    constexpr unsigned Unreached = ~0U, InData = ~1U;
    SmallVector<unsigned> Owners(Roots.size(), Unreached), Waiting;
    auto IsLoose = [&](unsigned Index) {
      return !Reasons.count(Index) && !isCode(*Roots[Index].Start->Global);
    };
    auto Assign = [&](unsigned Index, unsigned Owner) {
      if (std::exchange(Owners[Index], Owner) != Owner)
        Waiting.push_back(Index);
    };
    auto Spread = [&] {
      while (!Waiting.empty()) {
        unsigned From = Waiting.pop_back_val();
        for (const Node *Next : Roots[From].Reached)
          if (unsigned To = RootIndexes.lookup(Next);
              sharingOf(*Next) != Sharing::Copied && IsLoose(To) &&
              Owners[To] != Owners[From])
            Assign(To, Owners[To] == Unreached ? Owners[From] : InData);
      }
    };
    for (unsigned Index = 0; Index != Roots.size(); ++Index)
      if (!IsLoose(Index))
        Assign(Index, Ties.findLeader(Index));
    Spread();
    for (unsigned Index = 0; Index != Roots.size(); ++Index)
      if (Owners[Index] == Unreached)
        Assign(Index, InData);
    Spread();

    MapVector<unsigned, Group> Groups;
    for (auto [Index, Owned] : enumerate(Roots)) {
      for (const Node *Next : Owned.Reached)
        if (sharingOf(*Next) != Sharing::Copied &&
            Owners[RootIndexes.lookup(Next)] != Owners[Index])
          Result.Shared.insert(Next);
      if (Owners[Index] == InData) {
        Result.Data.push_back(Owned.Start);
        continue;
      }
      Group &Owner = Groups[Owners[Index]];
      Owner.Roots.push_back(Owned.Start);
      Owner.Kernels += isKernel(*Owned.Start->Global);
      if (Owner.Reason.empty())
        Owner.Reason = Reasons.lookup(Index);
    }
    for (Group &Made : make_second_range(Groups))
      Result.Groups.push_back(std::move(Made));
  }

  ModuleGraph &Graph;
  Triple Target;
  std::vector<Root> Roots;
  DenseMap<const Node *, unsigned> RootIndexes;
  IntEqClasses Ties;
  std::map<std::string, unsigned> Knots;
  /// By the index of each root that was tied.
  DenseMap<unsigned, std::string> Reasons;
  Parting Result;
};

} // namespace

bool Parting::isKept(const GlobalValue &Global) const {
  if (Global.isDeclarationForLinker() || Global.getName() == "llvm.used" ||
      Global.getName() == "llvm.compiler.used")
    return false;
  return !Global.hasLocalLinkage() || Used.contains(&Global) ||
         CompilerUsed.contains(&Global);
}

Parting partModule(ModuleGraph &Graph) { return Parter(Graph).run(); }

} // namespace ompnames::relink
