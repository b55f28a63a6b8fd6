//===- StandInHsa.cpp - A stand-in for AMD's libhsa-runtime64.so ----------===//
//
// It runs no kernel. Under the real libomptarget of Clang 19 it is one GPU,
// whose memory is the host's. It loads the real image, looks each name up in
// that, checks each launch, and logs to standard error. $STAND_IN_GFX is the
// processor (default: gfx90a).
//
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <elf.h>
#include <map>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): HSA's names.
namespace {

enum Status {
  Success = 0,
  InvalidArgument = 0x1001,
  InvalidSymbolName = 0x1013,
  VariableUndefined = 0x1015,
  Exception = 0x1016
};
/// Agents, and the pool of each. The GPU also has a pool for its teams.
enum Handle : uint64_t { Cpu = 1, Gpu, TeamMemory };
using Visitor = Status (*)(Handle, void *);
constexpr uint16_t MaxThreads = 1024;

struct Symbol {
  std::string Name;
  char *Address;
  uint32_t Size;

  /// A kernel is known by its descriptor.
  bool isKernel() const {
    return Name.size() > 3 && Name.substr(Name.size() - 3) == ".kd";
  }
};
struct Executable {
  std::vector<char> Memory;
  std::map<std::string, Symbol> Symbols;
};

struct Queue;
struct Signal {
  int64_t Value;
  /// If it is a doorbell.
  Queue *Rings = nullptr;
};

struct Packet {
  uint16_t Header, Setup;
  std::array<uint16_t, 4> TeamSize;
  std::array<uint32_t, 5> GridAndSegments;
  const Symbol *Kernel;
  std::array<void *, 2> Arguments;
  Signal *Completion;
};
static_assert(sizeof(Packet) == 64);

/// It begins as an hsa_queue_t.
struct Queue {
  uint64_t Kind;
  Packet *Packets;
  Signal *Doorbell;
  uint64_t Size, Id;
  void (*OnError)(Status, Queue *, void *);
  void *ErrorData;
  uint64_t Read = 0, Written = 0;
};

std::string processor() {
  const char *Given = std::getenv("STAND_IN_GFX");
  return Given ? Given : "gfx90a";
}

template <typename Type> Type readAt(const char *Bytes) {
  Type Value;
  std::memcpy(&Value, Bytes, sizeof(Value));
  return Value;
}

template <typename Type, typename Place> Status give(Place *Where, Type Value) {
  *reinterpret_cast<Type *>(Where) = Value;
  return Success;
}

Status giveText(void *Where, const std::string &Text) {
  std::memcpy(Where, Text.c_str(), Text.size() + 1);
  return Success;
}

void mapSegments(const char *Image, std::vector<char> &Memory) {
  auto Header = readAt<Elf64_Ehdr>(Image);
  for (size_t Index = 0; Index != Header.e_phnum; ++Index) {
    auto Segment =
        readAt<Elf64_Phdr>(Image + Header.e_phoff + Index * sizeof(Elf64_Phdr));
    if (Segment.p_type != PT_LOAD)
      continue;
    Memory.resize(std::max(Memory.size(), Segment.p_vaddr + Segment.p_memsz));
    std::memcpy(&Memory[Segment.p_vaddr], Image + Segment.p_offset,
                Segment.p_filesz);
  }
}

/// As the real loader, this refuses an image that lacks a symbol.
Status readSymbols(const char *Image, Executable &Loaded) {
  auto Header = readAt<Elf64_Ehdr>(Image);
  auto Section = [&](size_t Index) {
    return readAt<Elf64_Shdr>(Image + Header.e_shoff +
                              Index * sizeof(Elf64_Shdr));
  };
  for (size_t Index = 0; Index != Header.e_shnum; ++Index) {
    Elf64_Shdr Table = Section(Index);
    for (size_t At = sizeof(Elf64_Sym);
         Table.sh_type == SHT_DYNSYM && At < Table.sh_size;
         At += sizeof(Elf64_Sym)) {
      auto Entry = readAt<Elf64_Sym>(Image + Table.sh_offset + At);
      std::string Name =
          Image + Section(Table.sh_link).sh_offset + Entry.st_name;
      if (Entry.st_shndx == SHN_UNDEF) {
        std::fprintf(stderr, "stand-in: refuses the undefined %s\n",
                     Name.c_str());
        return VariableUndefined;
      }
      if (ELF64_ST_TYPE(Entry.st_info) == STT_OBJECT)
        Loaded.Symbols[Name] = {Name, &Loaded.Memory[Entry.st_value],
                                static_cast<uint32_t>(Entry.st_size)};
    }
  }
  return Success;
}

bool launch(const Packet &Request) {
  unsigned Threads = Request.TeamSize[0], Grid = Request.GridAndSegments[0];
  bool IsValid = Threads && Threads <= MaxThreads && Grid;
  const std::string &Name = Request.Kernel->Name;
  std::fprintf(stderr, "stand-in: %s %s with %u teams of %u\n",
               IsValid ? "launches" : "refuses",
               Name.substr(0, Name.rfind('.')).c_str(),
               Threads ? Grid / Threads : 0, Threads);
  return IsValid;
}

} // namespace

#define API(Result) extern "C" __attribute__((visibility("default"))) Result

API(Status) hsa_init() { return Success; }
API(Status) hsa_status_string(Status, const char **Text) {
  return give(Text, "the stand-in refuses");
}

API(Status) hsa_iterate_agents(Visitor Visit, void *Data) {
  Visit(Cpu, Data);
  return Visit(Gpu, Data);
}

API(Status) hsa_agent_get_info(Handle Agent, int Attribute, void *Value) {
  enum {
    Name = 0,
    Features = 2,
    WaveSize = 6,
    TeamLimits = 7,
    GridLimits = 9,
    Queues = 12,
    QueueSize = 14,
    Kind = 17,
    ComputeUnits = 0xa002,
    WavesPerUnit = 0xa00a
  };
  const std::map<int, uint32_t> Numbers = {
      {Features, Agent == Gpu},
      {Kind, Agent == Gpu},
      {WaveSize, processor()[3] == '9' ? 64 : 32},
      {Queues, 2},
      {QueueSize, 512},
      {ComputeUnits, 2},
      {WavesPerUnit, 2}};
  if (Attribute == Name)
    return giveText(Value, processor());
  if (Attribute == TeamLimits)
    return give(Value, std::array{MaxThreads, MaxThreads, MaxThreads});
  if (Attribute == GridLimits)
    return give(Value, std::array{~0U, ~0U, ~0U});
  return Numbers.count(Attribute) ? give(Value, Numbers.at(Attribute))
                                  : InvalidArgument;
}

API(Status) hsa_agent_iterate_isas(Handle Agent, Visitor Visit, void *Data) {
  return Visit(Agent, Data);
}
API(Status) hsa_isa_get_info_alt(Handle, int WantsName, void *Value) {
  std::string Name = "amdgcn-amd-amdhsa--" + processor();
  return WantsName ? giveText(Value, Name)
                   : give<uint32_t>(Value, Name.size() + 1);
}

API(Status)
hsa_amd_agent_iterate_memory_pools(Handle Agent, Visitor Visit, void *Data) {
  if (Agent == Gpu)
    Visit(TeamMemory, Data);
  return Visit(Agent, Data);
}
API(Status)
hsa_amd_memory_pool_get_info(Handle Pool, int Attribute, void *Value) {
  enum { Segment, Flags };
  enum { GlobalSegment = 0, GroupSegment = 3 };
  enum { ForArguments = 1, FineGrained = 2, CoarseGrained = 4 };
  if (Attribute == Segment)
    return give<int>(Value, Pool == TeamMemory ? GroupSegment : GlobalSegment);
  if (Attribute == Flags)
    return give<int>(Value,
                     Pool == Gpu ? CoarseGrained : ForArguments | FineGrained);
  return give<size_t>(Value, Pool == TeamMemory ? 64 << 10 : 1 << 30);
}
/// Every agent may use every pool.
API(Status)
hsa_amd_agent_memory_pool_get_info(Handle, Handle, int, void *Access) {
  return give(Access, 1);
}
API(Status)
hsa_amd_memory_pool_allocate(Handle, size_t Size, uint32_t, void **Address) {
  return give(Address, std::calloc(Size, 1));
}
API(Status) hsa_amd_memory_pool_free(void *Address) {
  std::free(Address);
  return Success;
}
API(Status)
hsa_amd_memory_lock(void *Address, size_t, Handle *, int, void **OnAgent) {
  return give(OnAgent, Address);
}
/// No address is of a known kind, which is the second word.
API(Status) hsa_amd_pointer_info(const void *, uint32_t *Info) {
  return give(&Info[1], 0);
}
API(Status) hsa_memory_copy(void *To, const void *From, size_t Size) {
  std::memcpy(To, From, Size);
  return Success;
}
API(Status) hsa_amd_memory_fill(uint32_t *To, uint32_t Word, size_t Count) {
  std::fill_n(To, Count, Word);
  return Success;
}
API(Status)
hsa_amd_memory_async_copy(void *To, Handle, const void *From, Handle,
                          size_t Size, uint32_t, Signal **,
                          Signal *Completion) {
  --Completion->Value;
  return hsa_memory_copy(To, From, Size);
}

API(Status)
hsa_signal_create(int64_t Value, uint32_t, Handle *, Signal **Made) {
  return give(Made, new Signal{Value});
}
API(Status)
hsa_amd_signal_create(int64_t Value, uint32_t, Handle *, uint64_t,
                      Signal **Made) {
  return give(Made, new Signal{Value});
}
/// All work is done at once, so nothing is ever waited for.
API(Status)
hsa_amd_signal_async_handler(Signal *Awaited, int, int64_t,
                             bool (*Handler)(int64_t, void *), void *Data) {
  Handler(Awaited->Value, Data);
  return Success;
}
API(int64_t) hsa_signal_load_scacquire(Signal *Read) { return Read->Value; }
API(void) hsa_signal_subtract_screlease(Signal *Changed, int64_t Amount) {
  Changed->Value -= Amount;
}
API(void) hsa_signal_store_relaxed(Signal *Changed, int64_t Value) {
  constexpr uint8_t KernelDispatch = 2;
  Changed->Value = Value;
  for (Queue *Work = Changed->Rings; Work && Work->Read <= uint64_t(Value);
       ++Work->Read) {
    const Packet &Request = Work->Packets[Work->Read % Work->Size];
    if (uint8_t(Request.Header) == KernelDispatch && !launch(Request))
      Work->OnError(Exception, Work, Work->ErrorData);
    if (Request.Completion)
      --Request.Completion->Value;
  }
}

API(Status)
hsa_queue_create(Handle, uint32_t Size, int,
                 void (*OnError)(Status, Queue *, void *), void *Data, uint32_t,
                 uint32_t, Queue **Made) {
  auto *Work =
      new Queue{0, new Packet[Size](), new Signal{0}, Size, 0, OnError, Data};
  Work->Doorbell->Rings = Work;
  return give(Made, Work);
}
API(uint64_t) hsa_queue_load_read_index_scacquire(Queue *Work) {
  return Work->Read;
}
API(uint64_t) hsa_queue_add_write_index_relaxed(Queue *Work, uint64_t Count) {
  return (Work->Written += Count) - Count;
}

API(Status)
hsa_code_object_deserialize(char *Image, size_t, const char *, char **Object) {
  return give(Object, Image);
}
API(Status)
hsa_executable_create_alt(int, int, const char *, Executable **Made) {
  return give(Made, new Executable);
}
API(Status)
hsa_executable_load_code_object(Executable *Loaded, Handle, const char *Image) {
  std::fprintf(stderr, "stand-in: loads machine %#x\n",
               readAt<Elf64_Ehdr>(Image).e_flags & 0xff);
  mapSegments(Image, Loaded->Memory);
  return readSymbols(Image, *Loaded);
}
API(Status) hsa_executable_validate(Executable *, uint32_t *Faults) {
  return give(Faults, 0);
}

API(Status)
hsa_executable_get_symbol_by_name(Executable *Loaded, const char *Name,
                                  Handle *, Symbol **Found) {
  bool Exists = Loaded->Symbols.count(Name);
  std::fprintf(stderr, "stand-in: %s %s\n", Exists ? "found" : "lacks", Name);
  return Exists ? give(Found, &Loaded->Symbols[Name]) : InvalidSymbolName;
}

API(Status)
hsa_executable_symbol_get_info(Symbol *Named, int Attribute, void *Value) {
  enum {
    Kind = 0,
    Size = 9,
    ArgumentBytes = 11,
    TeamBytes = 13,
    PrivateBytes = 14,
    HasDynamicStack = 15,
    Address = 21,
    KernelObject = 22
  };
  // The offsets in a kernel's descriptor.
  const std::map<int, int> Fields = {
      {TeamBytes, 0}, {PrivateBytes, 4}, {ArgumentBytes, 8}};
  switch (Attribute) {
  case Kind:
    return give<int>(Value, Named->isKernel());
  case Size:
    return give(Value, Named->Size);
  case HasDynamicStack:
    return give(Value, false);
  case Address:
    return give(Value, Named->Address);
  case KernelObject:
    return give(Value, Named);
  default:
    return Fields.count(Attribute)
               ? give(Value,
                      readAt<uint32_t>(Named->Address + Fields.at(Attribute)))
               : InvalidArgument;
  }
}
// NOLINTEND(readability-identifier-naming)
