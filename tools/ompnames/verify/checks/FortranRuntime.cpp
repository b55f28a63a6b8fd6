//===- FortranRuntime.cpp - Kernels that call Fortran's runtime -----------===//
//
// Flang turns an innocent statement, such as `a = b` of allocatable arrays,
// into a call. The GPU's link then fails on that symbol, and names no region.
//
//===----------------------------------------------------------------------===//

#include "ompnames/FlangNames.h"
#include "verify/checks/Checks.h"
#include "verify/code/Fingerprint.h"

using namespace llvm;

namespace ompnames::verify {

namespace {

/// Goes up from the runtime's functions, so it reads only the code that leads
/// to one.
class RuntimeCallers {
public:
  explicit RuntimeCallers(const HostFiles &Files) {
    for (const HostFile *File : Files)
      for (const DeviceImage &Image : File->Images)
        if (!Image.IsLinked && Image.Device.isGpu())
          for (StringRef Name : Image.Undefined) {
            Importers[Name].push_back(&Image);
            if (hasPrefix(Name, FortranRuntimePrefix))
              Needs.insert({Name, Name});
          }
    for (size_t Next = 0; Next != Needs.size(); ++Next) {
      auto [Callee, Needed] = Needs.begin()[Next];
      for (const DeviceImage *Image : Importers.lookup(Callee))
        if (Read.insert(Image).second)
          read(*Image, Needed);
      for (StringRef Caller : Callers.lookup(Callee))
        Needs.insert({Caller, Needed});
    }
  }

  /// By symbol, one function of the runtime that it reaches.
  MapVector<StringRef, StringRef> Needs;
  /// The same for the images whose code can't be read.
  DenseMap<const DeviceImage *, StringRef> Unreadable;

private:
  void read(const DeviceImage &Image, StringRef Needed) {
    std::vector<CodeRequest> Requests;
    for (const Symbol &Defined : Image.Symbols)
      if (Defined.IsFunction && Defined.Link != Linkage::Local)
        Requests.push_back({Image.Bytes, Defined.Name});
    takeFingerprints(to_vector<8>(make_pointer_range(Requests)));
    for (const CodeRequest &Caller : Requests)
      if (!Caller.Result)
        Unreadable[&Image] = Needed;
      else
        for (const std::string &Callee : Caller.Result->Externals)
          Callers[Callee].push_back(Caller.Name);
  }

  DenseMap<StringRef, std::vector<const DeviceImage *>> Importers;
  StringMap<std::vector<StringRef>> Callers;
  DenseSet<const DeviceImage *> Read;
};

} // namespace

void checkFortranRuntime(Context &Audit, const Link &Objects) {
  RuntimeCallers Users(Objects.offloading());
  for (const HostFile *File : Objects.offloading()) {
    auto Note = [&](const std::string &Who, StringRef Needed, StringRef Entry) {
      Audit.report(*File, Severity::Note, Id::FortranRuntime,
                   Who + " calls " + Needed +
                       ", so the link needs Fortran's runtime library for the "
                       "GPU, which few builds of Flang have",
                   "link that library, or write the statement without it, as "
                   "with a loop in place of an array assignment",
                   Entry);
    };
    for (const Item &Kernel : Audit.itemsOf(*File))
      if (Kernel.Index && Users.Needs.count(Kernel.Host->Name))
        Note(describe(Kernel), Users.Needs.lookup(Kernel.Host->Name),
             Kernel.Host->Name);
    for (const DeviceImage &Image : File->Images)
      if (Users.Unreadable.count(&Image))
        Note("its code for " + Image.target(), Users.Unreadable[&Image], "");
  }
}

} // namespace ompnames::verify
