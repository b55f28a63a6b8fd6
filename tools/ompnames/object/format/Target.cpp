//===- Target.cpp - Devices, and which code suits which -------------------===//

#include "object/format/Target.h"
#include "ompnames/Devices.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace ompnames::object {

/// Adds the features of \p Arch, by name; false if one has the other setting.
static bool addFeatures(std::map<StringRef, StringRef> &Features,
                        StringRef Arch) {
  SmallVector<StringRef, 2> Parts;
  SplitString(Arch.split(':').second, Parts, ":");
  return all_of(Parts, [&](StringRef Part) {
    return Features.emplace(Part.rtrim("+-"), Part).first->second == Part;
  });
}

static std::string spellArch(StringRef Processor,
                             const std::map<StringRef, StringRef> &Features) {
  std::string Arch = Processor.str();
  for (StringRef Feature : make_second_range(Features))
    (Arch += ':') += Feature;
  return Arch;
}

/// From Clang 23: amdgpu9.0a is gfx90a, and amdgpu10.3 is gfx10-3-generic.
static std::string processorInTriple(StringRef Triple) {
  StringRef Version = Triple.split('-').first;
  if (!Version.consume_front("amdgpu") || Version.empty())
    return "";
  auto [Major, Minor] = Version.split('.');
  return ("gfx" + Major + (Minor.size() == 1 ? "-" : "") + Minor +
          (Minor.size() < 2 ? "-generic" : ""))
      .str();
}

Target Target::make(StringRef Triple, StringRef Arch) {
  if (std::string Implied = processorInTriple(Triple);
      !Implied.empty() && (Arch.empty() || Arch == "generic"))
    return {Triple.str(), Implied};
  std::map<StringRef, StringRef> Features;
  if (!addFeatures(Features, Arch))
    return {Triple.str(), Arch.str()};
  return {Triple.str(),
          Arch == "generic" ? "" : spellArch(Arch.split(':').first, Features)};
}

Target Target::parse(StringRef Text) {
  auto [Triple, Arch] = Text.split(':');
  for (const DeviceFamily &Family : DeviceFamilies) {
    if (Family.ProcessorPrefix.empty())
      continue;
    if (hasPrefix(Text, Family.ProcessorPrefix))
      return make(Family.Triple, Text);
    if (size_t Dash = Triple.find(("-" + Family.ProcessorPrefix).str());
        Dash != StringRef::npos)
      return make(Triple.take_front(Dash).rtrim('-'), Text.substr(Dash + 1));
  }
  return make(Triple, Arch);
}

std::string Target::str() const {
  return (Triple.empty() ? "unknown" : Triple) +
         (Arch.empty() ? "" : ':' + Arch);
}

StringRef Target::machine() const {
  const DeviceFamily *Family = familyOf(Triple);
  return Family ? Family->machine() : StringRef(Triple).split('-').first;
}

bool Target::isGpu() const { return deviceKindOf(Triple) != DeviceKind::Cpu; }

std::optional<Target> Target::meet(const Target &Other) const {
  StringRef OwnProcessor = StringRef(Arch).split(':').first;
  StringRef Theirs = StringRef(Other.Arch).split(':').first;
  std::map<StringRef, StringRef> Features;
  if (machine() != Other.machine() ||
      (OwnProcessor != Theirs && !OwnProcessor.empty() && !Theirs.empty()) ||
      !addFeatures(Features, Arch) || !addFeatures(Features, Other.Arch))
    return std::nullopt;
  return Target{Triple, spellArch(OwnProcessor.empty() ? Theirs : OwnProcessor,
                                  Features)};
}

bool Target::fitsInto(const Target &Image) const {
  return *this == Image || meet(Image) == Image;
}

bool Target::operator<(const Target &Other) const {
  return std::pair(machine(), StringRef(Arch)) <
         std::pair(Other.machine(), StringRef(Other.Arch));
}

std::string describe(const TargetSet &Targets) {
  std::vector<std::string> Names;
  for (const Target &Device : Targets)
    Names.push_back(Device.str());
  return Names.empty() ? "no target" : join(Names, ", ");
}

const Target *bestFit(const TargetSet &Offered, const Target &Image) {
  const Target *Best = nullptr;
  for (const Target &Candidate : Offered)
    if (Candidate.fitsInto(Image) && (!Best || Best->fitsInto(Candidate)))
      Best = &Candidate;
  return Best;
}

} // namespace ompnames::object
