//===- Backend.h - Compile a part as the linker would ---------------------===//
//
// The passes come from the linker's own PassBuilder, and the machine code from
// its own TargetMachine, so no option has to be known here.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LINK_BACKEND_H
#define OMPNAMES_PLUGIN_LINK_BACKEND_H

#include "link/Linker.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Passes/PassBuilder.h"

namespace ompnames::relink {

/// A part's object, and what the compiler said of it.
struct Compiled {
  std::vector<std::pair<llvm::DiagnosticSeverity, std::string>> Messages;
  std::string PtxasOutput, Object;

  std::string encode() const;
  static Compiled decode(llvm::StringRef Bytes);
};

class Backend {
public:
  /// \p Whole must define a function.
  static llvm::Expected<Backend> create(llvm::PassBuilder &Passes,
                                        llvm::OptimizationLevel Level,
                                        llvm::Module &Whole);

  /// The triple and the processor.
  std::string target() const;
  /// Of all but the IR that decides a part's object.
  uint64_t hash() const;
  /// It takes over the context's diagnostics, so it is for a child process.
  /// Its files begin with \p Stem.
  std::optional<Compiled> compile(llvm::Module &Code,
                                  const std::string &Stem) const;

private:
  Backend(llvm::PassBuilder &Passes, llvm::OptimizationLevel Level,
          llvm::TargetMachine &Machine)
      : Passes(Passes), Level(Level), Machine(Machine) {}

  void optimise(llvm::Module &Code) const;
  bool assemble(Compiled &Ptx, const std::string &Stem) const;

  llvm::PassBuilder &Passes;
  llvm::OptimizationLevel Level;
  llvm::TargetMachine &Machine;
  /// Empty but for NVIDIA.
  Command Ptxas;
};

} // namespace ompnames::relink

#endif
