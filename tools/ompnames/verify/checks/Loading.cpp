//===- Loading.cpp - Symbols that the loader will not find ----------------===//

#include "ompnames/ClangNames.h"
#include "verify/checks/Checks.h"

using namespace llvm;

namespace ompnames::verify {

/// Up to Clang 16 the offload runtime calls libomp, but doesn't ask for it.
static void checkHostRuntime(Context &Audit, const Process &Loaded) {
  const HostFile *Runtime = Loaded.exporter(ClangRegister);
  if (Runtime && Runtime->Dynamic.Bound.count(HostRuntimeFunction) &&
      !Loaded.exporter(HostRuntimeFunction) &&
      any_of(Loaded.Files, [](const HostFile *Each) {
        return is_contained(Each->Launches, Compiler::Clang);
      }))
    Audit.report(Loaded.root(), Severity::Fault, Id::MissingLibomp,
                 Runtime->Name + " calls libomp, which nothing loads, so the "
                                 "first launch will crash",
                 "link with -Wl,--push-state,--no-as-needed "
                 "-lomp -Wl,--pop-state, or without --as-needed");
}

// The loader binds a CPU's image to the host's side of another file. There it
// gets copies of the variables that no update and no other kernel reaches.
void checkBorrowed(Context &Audit, const HostFile &File, StringRef Name,
                   const HostFile &Definer,
                   const std::optional<Reached> &Used) {
  if (Used && !Used->count(Name))
    return;
  const DeviceUses &Facts = Audit.usesOf(Definer);
  Reached Variables = Facts.reachedFrom(Name);
  Variables.insert({Name, Used ? Used->lookup(Name) : Access::Escapes});
  for (auto [Variable, Done] : Variables)
    if (const Item *Listed = Audit.find(Definer, Variable);
        Listed && !isConstantOnHost(Audit, Definer, Variable) &&
        Audit.isFirst(File, Variable)) {
      const auto &There = Audit.usesOf(Definer, *Listed->Owner);
      Audit.report(File,
                   faultIf(!There ||
                               std::max(Done, There->lookup(Variable)) ==
                                   Access::Written ||
                               Facts.has(Variable, CodeSymbol::IsUpdated),
                           "whether another image's variable changes"),
                   Id::UndefinedDeviceSymbol,
                   "a kernel of it uses " + Variable +
                       " in the host's memory, as the device's copy is in " +
                       Definer.Name + "'s image",
                   OneImageRemedy, Variable);
    }
}

/// A CPU's image is a shared library, and Clang 14 and 15 link it even if it
/// lacks a symbol.
static void checkImage(Context &Audit, const HostFile &File, const Table &Owner,
                       const DeviceImage &Image, const Process &Loaded,
                       Loader &Libraries) {
  const std::optional<Reached> &Used = Audit.usesOf(File, Owner);
  std::vector<StringRef> Absent;
  for (StringRef Name : Image.Undefined)
    if (const HostFile *Definer = Loaded.exporter(Name))
      checkBorrowed(Audit, File, Name, *Definer, Used);
    // A version shows that the image's link found the symbol.
    else if (!Name.contains('@') && Loaded.isWhole())
      Absent.push_back(Name);
  if (Absent.empty())
    return;
  Expected<HostFile> Library =
      readHostFile({File.Path, File.Name, "", Image.Bytes});
  if (!Library)
    return consumeError(Library.takeError());
  Process OfImage = Libraries.load(*Library);
  for (const Process::Absence &Each : OfImage.Missing)
    if (none_of(Loaded.Files, [&](const HostFile *Other) {
          return Other->Dynamic.Soname == Each.Name;
        }))
      return;
  // The loader looks for a function only when it is called.
  for (StringRef Name : Absent)
    if (!OfImage.exporter(Name) && Library->Dynamic.Bound.count(Name))
      Audit.report(File,
                   faultIf(!Used || Used->count(Name) ||
                               none_of(Audit.definitions(File, Name),
                                       std::mem_fn(&Symbol::IsFunction)),
                           UnusedCodeGap),
                   Id::UndefinedDeviceSymbol,
                   "its image for " + Image.target() + " uses " + Name +
                       ", which nothing defines for it, so a launch that "
                       "needs it will fail",
                   DeclareTargetRemedy, Name);
}

void checkLoading(Context &Audit, const Process &Loaded, Loader &Libraries) {
  if (Loaded.isWhole())
    checkHostRuntime(Audit, Loaded);
  for (const HostFile *File : Loaded.Files)
    for (const Table &Owner : File->Tables)
      for (unsigned Index : Owner.Images)
        if (const DeviceImage &Image = File->Images[Index];
            Image.Format == ImageFormat::Elf && !Image.Device.isGpu())
          checkImage(Audit, *File, Owner, Image, Loaded, Libraries);
}

} // namespace ompnames::verify
