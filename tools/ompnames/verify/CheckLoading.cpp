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
    Known.about(Loaded.root())(Severity::Fault, "missing-libomp",
                               Runtime->Name +
                                   " calls libomp, which nothing loads, so the "
                                   "first launch will crash",
                               "link with -Wl,--push-state,--no-as-needed "
                               "-lomp -Wl,--pop-state, or without --as-needed");
}

/// A CPU's image is a shared library, and Clang 14 and 15 link it even if it
/// lacks a symbol.
static void checkImage(Context &Known, const HostFile &File,
                       const DeviceImage &Image, const Process &Loaded,
                       Loader &Libraries) {
  std::vector<StringRef> Absent;
  // A version shows that the image's link found the symbol.
  copy_if(Image.Undefined, std::back_inserter(Absent), [&](StringRef Name) {
    return !Name.contains('@') && !Loaded.exporter(Name);
  });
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
  for (StringRef Name : Absent)
    if (!Own.exporter(Name) && Library->Dynamic.Bound.count(Name))
      Known.about(File)(
          Severity::Fault, "undefined-device-symbol",
          "its image for " + Image.target() + " uses " + Name +
              ", which nothing defines for it, so a launch will fail",
          "declare it `declare target` where it is defined, and compile that "
          "unit for the same targets; if it is in a library from `ompnames "
          "dlink`, give one dlink both",
          Name);
}

void checkLoading(Context &Known, const Process &Loaded, Loader &Libraries) {
  // What a library lacks, its program may have.
  if (!Loaded.root().isProgram() || !Loaded.Missing.empty())
    return;
  checkHostRuntime(Known, Loaded);
  for (const HostFile *File : Loaded.Files)
    for (const DeviceImage &Image : File->Images)
      if (Image.IsLinked && Image.Format == ImageFormat::Elf &&
          !Image.Device.isGpu())
        checkImage(Known, *File, Image, Loaded, Libraries);
}

} // namespace ompnames::verify
