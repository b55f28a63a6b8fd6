//===- StandInCuda.cpp - A stand-in for NVIDIA's libcuda.so ---------------===//
//
// It runs no kernel. Under the real libomptarget it is one device, whose memory
// is the host's. It looks each name up in the real cubin, checks each launch as
// the driver's manual describes, and logs to standard error.
// $STAND_IN_SM is the device's architecture (default: 80).
//
//===----------------------------------------------------------------------===//

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <elf.h>
#include <map>
#include <string>
#include <vector>

namespace {

enum Result { Success = 0, InvalidValue = 1, NoBinary = 209, NotFound = 500 };
constexpr int MaxThreads = 1024;

struct Symbol {
  std::string Name;
  bool IsKernel = false;
  /// Each parameter's offset and size, by its position.
  std::map<size_t, std::pair<size_t, size_t>> Parameters;
  std::vector<char> Storage;
};
using Module = std::map<std::string, Symbol>;

int architecture() {
  const char *Given = std::getenv("STAND_IN_SM");
  return Given ? std::stoi(Given) : 80;
}

template <typename Type> Type readAt(const char *Bytes) {
  Type Value;
  std::memcpy(&Value, Bytes, sizeof(Value));
  return Value;
}

/// A .nv.info section is a list of {format, attribute, size:16, data}.
void readParameters(const char *Info, size_t Size, Symbol &Kernel) {
  constexpr char HasData = 4, Parameter = 0x17;
  for (const char *At = Info; At < Info + Size;
       At += 4 + (At[0] == HasData ? readAt<uint16_t>(At + 2) : 0))
    if (At[0] == HasData && At[1] == Parameter)
      Kernel.Parameters[readAt<uint16_t>(At + 8)] = {
          readAt<uint16_t>(At + 10), readAt<uint32_t>(At + 12) >> 18};
}

Module readCubin(const char *Image) {
  constexpr int IsEntry = 0x10;
  auto Header = readAt<Elf64_Ehdr>(Image);
  auto Section = [&](size_t Index) {
    return readAt<Elf64_Shdr>(Image + Header.e_shoff +
                              Index * sizeof(Elf64_Shdr));
  };
  Module Symbols;
  for (size_t Index = 0; Index != Header.e_shnum; ++Index) {
    Elf64_Shdr Table = Section(Index);
    for (size_t At = 0; Table.sh_type == SHT_SYMTAB && At < Table.sh_size;
         At += sizeof(Elf64_Sym)) {
      auto Entry = readAt<Elf64_Sym>(Image + Table.sh_offset + At);
      std::string Name =
          Image + Section(Table.sh_link).sh_offset + Entry.st_name;
      if (Entry.st_shndx != SHN_UNDEF)
        Symbols[Name] = {Name,
                         (Entry.st_other & IsEntry) != 0,
                         {},
                         std::vector<char>(Entry.st_size)};
    }
  }
  const std::string Lead = ".nv.info.";
  for (size_t Index = 0; Index != Header.e_shnum; ++Index) {
    Elf64_Shdr Info = Section(Index);
    std::string Name =
        Image + Section(Header.e_shstrndx).sh_offset + Info.sh_name;
    if (Name.rfind(Lead, 0) == 0)
      readParameters(Image + Info.sh_offset, Info.sh_size,
                     Symbols[Name.substr(Lead.size())]);
  }
  return Symbols;
}

Symbol *lookUp(Module &Loaded, const char *Name, bool IsKernel) {
  auto Found = Loaded.find(Name);
  bool Exists = Found != Loaded.end() && Found->second.IsKernel == IsKernel;
  std::fprintf(stderr, "stand-in: %s %s %s\n", Exists ? "found" : "lacks",
               IsKernel ? "kernel" : "variable", Name);
  return Exists ? &Found->second : nullptr;
}

/// The runtime passes its arguments as one buffer, after the marker 1, and the
/// buffer's size after the marker 2. The real driver refuses any other size.
bool holdsParameters(const Symbol &Kernel, void **Extra) {
  size_t Wanted = 0, Given = 0;
  if (!Kernel.Parameters.empty())
    Wanted = Kernel.Parameters.rbegin()->second.first +
             Kernel.Parameters.rbegin()->second.second;
  for (; Extra && *Extra; Extra += 2)
    if (reinterpret_cast<uintptr_t>(Extra[0]) == 2)
      Given = *static_cast<size_t *>(Extra[1]);
  return Given == Wanted;
}

template <typename Type> Result give(Type *Where, Type Value) {
  *Where = Value;
  return Success;
}

char SomeHandle;

} // namespace

#define API extern "C" __attribute__((visibility("default"))) Result

API cuModuleLoadDataEx(Module **Loaded, const char *Image) {
  // CUDA 13 raised the ABI version to 8, and moved the architecture.
  auto Header = readAt<Elf64_Ehdr>(Image);
  int Built = static_cast<int>(
      Header.e_flags >> (Header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xff);
  std::fprintf(stderr, "stand-in: loads sm_%d\n", Built);
  if (Built / 10 != architecture() / 10 || Built > architecture())
    return NoBinary;
  return give(Loaded, new Module(readCubin(Image)));
}

API cuModuleUnload(Module *Loaded) {
  delete Loaded;
  return Success;
}

API cuModuleGetFunction(Symbol **Kernel, Module *Loaded, const char *Name) {
  *Kernel = lookUp(*Loaded, Name, /*IsKernel=*/true);
  return *Kernel ? Success : NotFound;
}

API cuModuleGetGlobal(char **Address, size_t *Size, Module *Loaded,
                      const char *Name) {
  Symbol *Variable = lookUp(*Loaded, Name, /*IsKernel=*/false);
  if (!Variable)
    return NotFound;
  *Size = Variable->Storage.size();
  return give(Address, Variable->Storage.data());
}

API cuFuncGetParamInfo(Symbol *Kernel, size_t Index, size_t *Offset,
                       size_t *Size) {
  auto Found = Kernel->Parameters.find(Index);
  if (Found == Kernel->Parameters.end())
    return InvalidValue;
  std::tie(*Offset, *Size) = Found->second;
  return Success;
}

API cuLaunchKernel(Symbol *Kernel, unsigned GridX, unsigned GridY,
                   unsigned GridZ, unsigned BlockX, unsigned BlockY,
                   unsigned BlockZ, unsigned, void *, void **Arguments,
                   void **Extra) {
  uint64_t Teams = uint64_t{GridX} * GridY * GridZ;
  uint64_t Threads = uint64_t{BlockX} * BlockY * BlockZ;
  bool IsValid = Teams && Threads && Threads <= MaxThreads &&
                 (Arguments || holdsParameters(*Kernel, Extra));
  std::fprintf(stderr, "stand-in: %s %s with %lu teams of %lu\n",
               IsValid ? "launches" : "refuses", Kernel->Name.c_str(), Teams,
               Threads);
  return IsValid ? Success : InvalidValue;
}

/// Its configuration begins with the sizes of the grid and of a block.
API cuLaunchKernelEx(const unsigned *Sizes, Symbol *Kernel, void **Arguments,
                     void **Extra) {
  return cuLaunchKernel(Kernel, Sizes[0], Sizes[1], Sizes[2], Sizes[3],
                        Sizes[4], Sizes[5], 0, nullptr, Arguments, Extra);
}

API cuDeviceGetAttribute(int *Value, int Attribute) {
  // Threads and blocks; the warp; processors and their threads; the version.
  const std::map<int, int> Known = {{1, MaxThreads},
                                    {2, MaxThreads},
                                    {5, 1 << 30},
                                    {8, 48 << 10},
                                    {10, 32},
                                    {16, 4},
                                    {39, 2048},
                                    {75, architecture() / 10},
                                    {76, architecture() % 10}};
  return give(Value, Known.count(Attribute) ? Known.at(Attribute) : 0);
}

API cuMemAlloc(void **Address, size_t Size) {
  return give(Address, std::calloc(Size, 1));
}
API cuMemFree(void *Address) {
  std::free(Address);
  return Success;
}
API cuMemcpyHtoD(void *To, const void *From, size_t Size) {
  std::memcpy(To, From, Size);
  return Success;
}
API cuLaunchHostFunc(void *, void (*Function)(void *), void *Data) {
  Function(Data);
  return Success;
}
API cuStreamCreate(char **Handle) { return give(Handle, &SomeHandle); }
API cuDriverGetVersion(int *Version) { return give(Version, 12010); }
API cuDeviceGetCount(int *Count) { return give(Count, 1); }
API cuDeviceGet(int *Device) { return give(Device, 0); }
API cuFuncGetAttribute(int *Threads) { return give(Threads, MaxThreads); }
API cuCtxGetLimit(size_t *Limit) { return give<size_t>(Limit, 1024); }
API cuMemGetAllocationGranularity(size_t *Bytes) {
  return give<size_t>(Bytes, 2 << 20);
}
API cuDevicePrimaryCtxGetState(int, unsigned *Flags, int *IsActive) {
  *Flags = 0;
  return give(IsActive, 0);
}
API cuGetErrorString(Result Code, const char **Text) {
  return give<const char *>(Text, Code == NotFound ? "named symbol not found"
                                                   : "the stand-in refuses");
}
API cuInit() { return Success; }
API refuse() { return InvalidValue; }
