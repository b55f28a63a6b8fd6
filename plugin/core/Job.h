//===- Job.h - What the two halves of the plugin share in one compile -----===//

#ifndef OMPNAMES_PLUGIN_CORE_JOB_H
#define OMPNAMES_PLUGIN_CORE_JOB_H

#include "core/Diagnostics.h"
#include "core/Handoff.h"
#include "core/NameInputs.h"
#include "core/Options.h"
#include "core/Transient.h"

namespace ompnames {

struct Job {
  Job(Options Settings, Paths Files, TransientNames Transient,
      clang::DiagnosticsEngine &Engine)
      : Settings(std::move(Settings)), Files(std::move(Files)),
        Transient(std::move(Transient)),
        Report(Engine, this->Settings, this->Files) {}
  Job(const Job &) = delete;

  Options Settings;
  Paths Files;
  TransientNames Transient;
  Diagnostics Report;
};

struct HostSite : Site {
  NameInputs Inputs;
  KernelDetails Details;
};

struct HostJob : Job {
  using Job::Job;

  /// Site I stands in on line I + 1.
  std::vector<HostSite> Sites;
  Layouts Types;
  HostView Seen;
  /// The architecture of each offload target, as in "nvptx64".
  std::vector<std::string> Targets;
  /// Of the preprocessed source and the offload targets.
  uint64_t SourceHash = 0;
  bool HasSharedMemory = false, HasNoDebug = false, IsPreprocessed = false;
  /// The symbols of the device functions that other units can call, and of the
  /// variables that a `target update` names.
  std::vector<std::string> ExportedFunctions, UpdatedVariables;
};

struct HostVariableUse {
  std::string Symbol;
  std::string Name;
  SourceTrace Use;
  SourcePoint Definition;
  /// Clang gives the device a copy of such a variable, and never initialises
  /// it.
  bool IsStaticLocal;
};

struct DeviceJob : Job {
  using Job::Job;

  Handoff Host;
  /// For each of the host's sites, the line on which its partner stands in.
  std::vector<unsigned> StandInLines;
  /// For each of the host's sites, whether code generation was asked for it.
  std::vector<bool> WasRequested;
  /// Variables that device code seems to use, and that only the host defines.
  std::vector<HostVariableUse> HostVariables;
  /// The symbols of the constants that the plugin had emitted.
  std::vector<std::string> SuppliedConstants;
};

/// On the device, a site that has no name from the host stands in on this line.
/// So does every region: there the parent tells them apart.
inline constexpr unsigned CommonStandInLine = 1;

/// The parent under which the device emits the region of a host site.
inline constexpr llvm::StringLiteral HolderPrefix = "ompnames_holder_";
inline std::string holderName(size_t SiteIndex) {
  return (HolderPrefix + llvm::Twine(SiteIndex)).str();
}

/// The function that initialises host functions' static constants for a device.
inline constexpr llvm::StringLiteral ConstantsHolder = "ompnames_constants";

/// Warns at the host's site, unless a pragma there allows \p Kind. Returns
/// whether the message was shown.
inline bool warnAt(Diagnostics &Report, const Site &Host, Warning Kind,
                   const llvm::Twine &Message) {
  return !(Host.Allowed & Kind) && Report.warn(Kind, Host.Trace, Message);
}

} // namespace ompnames

#endif
