//===- CheckWeakSymbols.cpp - An override that stays in another image -----===//
//
// A device-linked library has an image of its own. So a strong definition on
// one side of it replaces a weak one on the other side for the host alone:
//
//   __attribute__((weak)) int limit(void) { return 1; }    // main.c
//   int limit(void) { return 2; }                          // in the library
//
// The host gets 2, and the kernels of main.c get 1. From Clang 15 on, a linked
// image no longer says which of its functions were weak. But if two images have
// what the host defines once, one of them was.
//
//===----------------------------------------------------------------------===//

#include "ompnames/Compat.h"
#include "verify/Checks.h"
#include "verify/code/Fingerprint.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace ompnames::verify {

static Finding &reportOverride(Context &Known, const HostFile &File,
                               Severity Level, StringRef Name,
                               const Twine &Message) {
  return Known.about(File)(Level, "weak-device-symbol", Message,
                           "give one `ompnames dlink` all the objects and "
                           "libraries that have this symbol",
                           Name);
}

namespace {

/// What the device code of each object defines, or refers to weakly.
class DeviceNames {
public:
  bool mayHave(const HostFile &File, StringRef Name) {
    const ElfFile::Section *Kept = File.Elf.findSection(KeptCodeSection);
    // The member of a closed library doesn't say.
    if (!Kept && File.Elf.findSection(TieSection))
      return true;
    auto [Slot, IsNew] = Names.try_emplace(&File);
    if (IsNew) {
      for (const DeviceImage &Image : File.Images)
        add(Image, Slot->second);
      ReadGuard Guard(File.Bytes.size());
      if (Kept)
        for (const PackedCode &Code :
             unpackOffloadBinaries(Kept->Contents, Guard))
          add(readDeviceImage(Code, Guard), Slot->second);
    }
    return Slot->second.count(Name);
  }

private:
  static void add(const DeviceImage &Image, DenseSet<StringRef> &Into) {
    Into.insert(Image.Optional.begin(), Image.Optional.end());
    for (const Symbol &Each : Image.Symbols)
      if (Each.isExternal())
        Into.insert(Each.Name);
  }

  std::map<const HostFile *, DenseSet<StringRef>> Names;
};

/// The linked images of one file, and what their kernels reach.
class LinkedCode {
public:
  LinkedCode(Context &Known, const HostFile &File) : Known(Known), File(File) {}

  /// Nothing if the code can't be read.
  std::optional<bool> reaches(const DeviceImage &Image, StringRef Name) {
    auto [Slot, IsNew] = Reached.try_emplace(&Image);
    if (IsNew)
      Slot->second = reachedIn(Image);
    return Slot->second ? std::optional<bool>(Slot->second->count(Name))
                        : std::nullopt;
  }

private:
  std::optional<DenseSet<StringRef>> reachedIn(const DeviceImage &Image) {
    std::vector<CodeRequest> Kernels;
    for (const Item &Each : Known.itemsOf(File))
      if (Each.Index && Each.isIn(Image))
        Kernels.push_back({Image.Bytes, Each.Host->Name});
    takeFingerprints(to_vector(make_pointer_range(Kernels)));
    DenseSet<StringRef> Names;
    for (const CodeRequest &Each : Kernels) {
      if (!Each.Result || Each.Result->Reached.empty())
        return std::nullopt;
      Names.insert(Each.Result->Reached.begin(), Each.Result->Reached.end());
    }
    return Names;
  }

  Context &Known;
  const HostFile &File;
  std::map<const DeviceImage *, std::optional<DenseSet<StringRef>>> Reached;
};

/// A symbol's code in one image.
struct Version {
  const Table *Owner;
  const DeviceImage *Image;
  /// Undefined for a weak reference, and Local if the link has hidden it.
  Linkage Link;
  CodeRequest Code;
};

} // namespace

/// The archive of a device-linked library's member, and otherwise nothing.
static StringRef libraryOf(const HostFile &File) {
  return File.Elf.findSection(TieSection) ? StringRef(File.Path) : "";
}

void checkWeakSymbols(Context &Known, const Link &Objects) {
  DeviceNames OnDevice;
  for (const HostFile *File : Objects.taken())
    for (const Symbol &Each : File->Symbols) {
      StringRef Name = Each.Name;
      if (!(Each.isDefined() ? Each.Link == Linkage::Weak : Each.IsOptional) ||
          Objects.linkageOf(Name) != Linkage::Strong)
        continue;
      const HostFile &Definer = *Objects.definer(Name);
      if (libraryOf(*File) != libraryOf(Definer) &&
          OnDevice.mayHave(*File, Name) && OnDevice.mayHave(Definer, Name))
        reportOverride(Known, *File, Severity::Unknown, Name,
                       "its weak symbol " + Name + " is overridden by " +
                           Definer.Name +
                           ", whose device code is in another image; a kernel "
                           "that uses the symbol will not get the override");
    }
}

/// For each symbol that the host defines and no other code can override, what
/// the images have of it.
static MapVector<StringRef, std::vector<Version>>
findVersions(Context &Known, const HostFile &File) {
  MapVector<StringRef, std::vector<Version>> Versions;
  for (const Table &Owner : File.Tables)
    for (unsigned Index : Owner.Images) {
      const DeviceImage &Image = File.Images[Index];
      auto Add = [&](StringRef Name, Linkage Link) {
        if (!hasPrefix(Name, "_") || hasPrefix(Name, "_Z"))
          if (Known.linkageOf(File, Name) == Linkage::Strong &&
              Known.definitions(File, Name).size() == 1)
            Versions[Name].push_back(
                {&Owner, &Image, Link, {Image.Bytes, Name}});
      };
      for (StringRef Name : Image.Optional)
        Add(Name, Linkage::Undefined);
      for (const Symbol &Each : Image.Symbols)
        Add(Each.Name, Each.Link);
    }
  Versions.remove_if([](const auto &Each) {
    return Each.second.front().Owner == Each.second.back().Owner ||
           all_of(Each.second, [](const Version &One) {
             return One.Link == Linkage::Undefined;
           });
  });
  return Versions;
}

void checkWeakSymbols(Context &Known, const HostFile &File) {
  if (File.Tables.size() < 2)
    return;
  auto Versions = findVersions(Known, File);
  std::vector<CodeRequest *> Requests;
  for (std::vector<Version> &Own : make_second_range(Versions))
    for (Version &Each : Own)
      Requests.push_back(&Each.Code);
  takeFingerprints(Requests);

  LinkedCode Code(Known, File);
  for (const auto &[Name, Own] : Versions) {
    std::set<uint64_t> Codes, UsedCodes;
    bool UsesWeak = false, MayUseWeak = false, IsUnread = false;
    for (const Version &Each : Own) {
      std::optional<bool> IsUsed = Code.reaches(*Each.Image, Name);
      IsUnread |= !IsUsed;
      if (Each.Code.Result) {
        Codes.insert(Each.Code.Result->Hash);
        if (IsUsed == true)
          UsedCodes.insert(Each.Code.Result->Hash);
      }
      // The loader gives a CPU's image what the host exports.
      UsesWeak |= IsUsed == true && (Each.Link == Linkage::Weak ||
                                     (Each.Link == Linkage::Undefined &&
                                      !File.Dynamic.Exports.count(Name)));
      MayUseWeak |= IsUsed != false && Each.Link != Linkage::Strong;
    }
    std::string Cause = Name.str() + " is weak in one of its images and "
                                     "overridden in another, so ";
    if (UsesWeak || UsedCodes.size() > 1)
      reportOverride(Known, File, Severity::Fault, Name,
                     Cause + "a kernel does not get what the host does");
    else if (MayUseWeak && (IsUnread || Codes.size() > 1))
      reportOverride(Known, File, Severity::Note, Name,
                     Cause + "a kernel may not get what the host does")
          .Gap = "whether a kernel uses a weak symbol";
  }
}

} // namespace ompnames::verify
