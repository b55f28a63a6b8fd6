//===- Constructors.cpp - The calls that a program makes at start-up ------===//

#include "object/startup/Constructors.h"
#include <unordered_set>

using namespace llvm;

namespace ompnames::object {

/// The longest registering constructor, that of dlink, has under a hundred.
static constexpr unsigned MaxInstructions = 1000;
static constexpr unsigned MaxPltInstructions = 8;

static Value throughPlt(const Machine &Cpu, const AddressSpace &Memory,
                        const Value &Callee) {
  if (!Callee.Number)
    return Callee;
  Processor PltEntry;
  PltEntry.Next = *Callee.Number;
  for (unsigned Count = 0; Count != MaxPltInstructions; ++Count) {
    Step Done = Cpu.Execute(PltEntry, Memory);
    // A retpoline loads its target, and then reaches it by a return.
    if (const Value &Loaded = PltEntry.Registers[Cpu.Scratch];
        !Loaded.Import.empty())
      return Loaded;
    if (Done.Kind == Step::Jump && Done.Target.Number)
      PltEntry.Next = *Done.Target.Number;
    else if (Done.Kind == Step::Jump && !Done.Target.Import.empty())
      return Done.Target;
    else if (Done.Kind != Step::None)
      break;
  }
  return Callee;
}

static bool walk(const Machine &Cpu, const AddressSpace &Memory,
                 uint64_t Function, ReadGuard &Guard,
                 function_ref<void(const StartupCall &)> Visit) {
  bool Understood = true;
  std::unordered_set<uint64_t> Visited;
  std::vector<Processor> Paths = {{Function, {}}};
  while (!Paths.empty() && Visited.size() < MaxInstructions &&
         Guard.charge(1)) {
    Processor &Path = Paths.back();
    Step Done{Step::Stop};
    if (Visited.insert(Path.Next).second)
      Done = Cpu.Execute(Path, Memory);

    if (Done.Kind == Step::Call || Done.Kind == Step::Jump) {
      StartupCall Call{throughPlt(Cpu, Memory, Done.Target), {}};
      for (size_t Index = 0; Index != Call.Arguments.size(); ++Index)
        Call.Arguments[Index] = Path.Registers[Cpu.Arguments[Index]].Number;
      Visit(Call);
      Done.Target = Call.Callee;
    }

    if (Done.Kind == Step::Call) {
      Understood &= !Done.Target.Import.empty();
      for (unsigned Index = 0; Index != Path.Registers.size(); ++Index)
        if (!(Cpu.Preserved >> Index & 1))
          Path.Registers[Index] = {};
    } else if (Done.Kind == Step::Jump && Done.Target.Number) {
      Path.Next = *Done.Target.Number;
    } else if (Done.Kind == Step::Branch) {
      Paths.push_back({*Done.Target.Number, Path.Registers});
    } else if (Done.Kind != Step::None) {
      Understood &= Done.Kind == Step::Stop || !Done.Target.Import.empty();
      Paths.pop_back();
    }
  }
  return Understood && Paths.empty();
}

static std::optional<Machine> describeMachine(unsigned ElfMachine) {
  if (ElfMachine == ELF::EM_X86_64)
    return describeX86();
  if (ElfMachine == ELF::EM_AARCH64)
    return describeAArch64();
  return std::nullopt;
}

bool canFollowCode(unsigned ElfMachine) {
  return describeMachine(ElfMachine).has_value();
}

std::optional<uint64_t> firstArgumentIn(unsigned ElfMachine,
                                        const AddressSpace &Memory,
                                        uint64_t Function, ReadGuard &Guard) {
  std::vector<std::optional<uint64_t>> Arguments;
  if (std::optional<Machine> Cpu = describeMachine(ElfMachine))
    walk(*Cpu, Memory, Function, Guard, [&](const StartupCall &Call) {
      Arguments.push_back(Call.Arguments[0]);
    });
  return Arguments.empty() ? std::nullopt : Arguments.front();
}

bool forEachStartupCall(unsigned ElfMachine, const AddressSpace &Memory,
                        ReadGuard &Guard,
                        function_ref<void(const StartupCall &)> Visit) {
  std::optional<Machine> Cpu = describeMachine(ElfMachine);
  if (!Cpu)
    return false;
  bool Understood = true;
  for (uint64_t Function : Memory.constructors())
    Understood &= walk(*Cpu, Memory, Function, Guard, Visit);
  return Understood;
}

} // namespace ompnames::object
