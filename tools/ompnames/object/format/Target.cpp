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
  StringRef Own = processor(), Theirs = Other.processor();
  std::map<StringRef, StringRef> Features;
  if (machine() != Other.machine() ||
      (Own != Theirs && !Own.empty() && !Theirs.empty()) ||
      !addFeatures(Features, Arch) || !addFeatures(Features, Other.Arch))
    return std::nullopt;
  return Target{Triple, spellArch(Own.empty() ? Theirs : Own, Features)};
}

bool Target::fitsInto(const Target &Image) const {
  return *this == Image || meet(Image) == Image;
}

/// From LLVM's AMDGPUUsage. The runtime asks HSA, which names the generic one
/// too.
static bool isInFamily(StringRef Generic, StringRef Processor) {
  constexpr std::pair<StringLiteral, StringLiteral> Families[] = {
      {"gfx9-generic", "900 902 904 906 909 90c"},
      {"gfx9-4-generic", "940 941 942 950"},
      {"gfx10-1-generic", "1010 1011 1012 1013"},
      {"gfx10-3-generic", "1030 1031 1032 1033 1034 1035 1036"},
      {"gfx11-generic", "1100 1101 1102 1103 1150 1151 1152 1153"},
      {"gfx12-generic", "1200 1201"}};
  return Processor.consume_front("gfx") &&
         any_of(Families, [&](const auto &Family) {
           return Family.first == Generic &&
                  is_contained(split(Family.second, ' '), Processor);
         });
}

/// A cubin runs on later GPUs of its major version, unless it has the suffix a.
static bool isLaterCuda(StringRef Image, StringRef Device) {
  unsigned Built = 0, Present = 0;
  return Image.consume_front("sm_") && !Image.consumeInteger(10, Built) &&
         Device.consume_front("sm_") && !Device.consumeInteger(10, Present) &&
         Built / 10 == Present / 10 &&
         (Image == "a" ? Built == Present : Built <= Present);
}

bool Target::runsOn(const Target &Device) const {
  StringRef Own = processor(), Theirs = Device.processor();
  Target Alike = *this;
  if (isInFamily(Own, Theirs) || isLaterCuda(Own, Theirs))
    Alike.Arch.replace(0, Own.size(), Theirs.str());
  return Alike.meet(Device).has_value();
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
