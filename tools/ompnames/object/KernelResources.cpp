//===- KernelResources.cpp - Each kernel's resources in its GPU images ----===//

#include "object/KernelResources.h"
#include "object/linking/DeviceState.h"

using namespace llvm;

namespace ompnames::object {

KernelResources::KernelResources(const HostFiles &Files) {
  DenseMap<StringRef, const HostFile *> Registrations;
  for (const HostFile *File : Files)
    if (!File->IsLinked && File->registersTable())
      Registrations[libraryOf(*File)] = File;
  for (const HostFile *File : Files)
    if (!Registrations.empty() && File->Images.empty())
      Holders[File] = Registrations.lookup(libraryOf(*File));
}

std::vector<ImageResources> KernelResources::of(const Item &Kernel) {
  const HostFile *Library = Holders.lookup(Kernel.File);
  const HostFile &Holder = Library ? *Library : *Kernel.File;
  std::vector<unsigned> Images = Kernel.Images;
  for (unsigned Index = 0; Library && Index != Holder.Images.size(); ++Index)
    if (Kernel.isIn(Holder.Images[Index]))
      Images.push_back(Index);

  std::vector<ImageResources> Measured;
  for (unsigned Index : Images) {
    const DeviceImage &Image = Holder.Images[Index];
    if (!Kernel.Index || !Image.IsLinked || !Image.Device.isGpu())
      continue;
    auto [Slot, IsNew] = Read.try_emplace(&Image);
    if (IsNew)
      Slot->second = readResources(Image);
    const Symbol *Code = Kernel.symbolIn(Image);
    Measured.push_back(
        {&Holder, Index, Slot->second.lookup(Code ? Code->Name : "")});
  }
  return Measured;
}

} // namespace ompnames::object
