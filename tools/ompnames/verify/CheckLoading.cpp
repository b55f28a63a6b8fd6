//===- CheckLoading.cpp - Symbols that the loader will not find -----------===//

#include "ompnames/ClangNames.h"
#include "verify/Checks.h"

using namespace llvm;

namespace ompnames::verify {

/// Up to Clang 16 the offload runtime calls libomp, but doesn't ask for it.
static void checkHostRuntime(Context &Known, const Process &Loaded) {
  const HostFile *Runtime = Loaded.exporter(ClangRegister);
  if (Runtime && Runtime->Dynamic.Bound.count(HostRuntimeFunction) &&
      !Loaded.exporter(HostRuntimeFunction) &&
      any_of(Loaded.Files, [](const HostFile *Each) {
        return is_contained(Each->Launches, Compiler::Clang);
      }))
    Known.report(Loaded.root(), Severity::Fault, Id::MissingLibomp,
                 Runtime->Name + " calls libomp, which nothing loads, so the "
                                 "first launch will crash",
                 "link with -Wl,--push-state,--no-as-needed "
                 "-lomp -Wl,--pop-state, or without --as-needed");
}

/// The loader binds a CPU's image to the host's copy of another file's
/// variable, which no `target update` and no other kernel reaches.
static void checkBorrowed(Context &Known, const HostFile &File, StringRef Name,
                          const HostFile &Definer, Access Done) {
  const DeviceUses &Facts = Known.usesOf(Definer);
  const Item &Variable = *Known.find(Definer, Name);
  const std::optional<Reached> &Used = Known.usesOf(Definer, *Variable.Owner);
  Known.report(File,
               faultIf(!Used || Done == Access::Written ||
                           Used->lookup(Name) == Access::Written ||
                           Facts.has(Name, CodeSymbol::IsUpdated),
                       "whether another image's variable changes"),
               Id::UndefinedDeviceSymbol,
               "a kernel of it uses the host's copy of " + Name +
                   ", as the device's copy is in " + Definer.Name +
                   "'s image; neither sees what is written to the other",
               OneImageRemedy, Name);
}

/// A CPU's image is a shared library, and Clang 14 and 15 link it even if it
/// lacks a symbol.
static void checkImage(Context &Known, const HostFile &File, const Table &Owner,
                       const DeviceImage &Image, const Process &Loaded,
                       Loader &Libraries) {
  std::vector<StringRef> Absent;
  for (StringRef Name : Image.Undefined) {
    const HostFile *Definer = Loaded.exporter(Name);
    // A version shows that the image's link found the symbol.
    if (!Definer && !Name.contains('@'))
      Absent.push_back(Name);
    if (!Definer || !Known.find(*Definer, Name) ||
        isConstantOnHost(Known, *Definer, Name))
      continue;
    if (const auto &Used = Known.usesOf(File, Owner);
        !Used || Used->count(Name))
      checkBorrowed(Known, File, Name, *Definer,
                    Used ? Used->lookup(Name) : Access::Escapes);
  }
  if (Absent.empty())
    return;
  Expected<HostFile> Library =
      readHostFile({File.Path, File.Name, "", Image.Bytes});
  if (!Library)
    return consumeError(Library.takeError());
  Process Own = Libraries.load(*Library);
  for (const Process::Absence &Each : Own.Missing)
    if (none_of(Loaded.Files, [&](const HostFile *Other) {
          return Other->Dynamic.Soname == Each.Name;
        }))
      return;
  const std::optional<Reached> &Used = Known.usesOf(File, Owner);
  // The loader looks for a function only when it is called.
  for (StringRef Name : Absent)
    if (!Own.exporter(Name) && Library->Dynamic.Bound.count(Name))
      Known.report(File,
                   faultIf(!Used || Used->count(Name) ||
                               none_of(Known.definitions(File, Name),
                                       std::mem_fn(&Symbol::IsFunction)),
                           UnusedCodeGap),
                   Id::UndefinedDeviceSymbol,
                   "its image for " + Image.target() + " uses " + Name +
                       ", which nothing defines for it, so a launch that "
                       "needs it will fail",
                   DeclareTargetRemedy, Name);
}

void checkLoading(Context &Known, const Process &Loaded, Loader &Libraries) {
  // What a library lacks, its program may have.
  if (!Loaded.root().isProgram() || !Loaded.Missing.empty())
    return;
  checkHostRuntime(Known, Loaded);
  for (const HostFile *File : Loaded.Files)
    for (const Table &Owner : File->Tables)
      for (unsigned Index : Owner.Images)
        if (const DeviceImage &Image = File->Images[Index];
            Image.Format == ImageFormat::Elf && !Image.Device.isGpu())
          checkImage(Known, *File, Owner, Image, Loaded, Libraries);
}

} // namespace ompnames::verify
