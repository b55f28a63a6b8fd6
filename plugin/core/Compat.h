//===- Compat.h - Every difference between Clang versions -----------------===//
//
// Compat.cpp in ast/ and in ir/ define these, so that neither half of the
// plugin needs the other's headers.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_COMPAT_H
#define OMPNAMES_PLUGIN_CORE_COMPAT_H

#include "ompnames/Compat.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"
#include <functional>

#if LLVM_VERSION_MAJOR >= 17
#include "llvm/TargetParser/Triple.h"
#else
#include "llvm/ADT/Triple.h"
#endif

namespace clang {
class CodeGenOptions;
class Expr;
class FieldDecl;
class LangOptions;
struct PrintingPolicy;
class Stmt;
} // namespace clang

namespace llvm {
class Constant;
class GlobalVariable;
class Instruction;
class LLVMContext;
class MDNode;
class Module;
class PassBuilder;
class Type;
} // namespace llvm

namespace ompnames::compat {

/// 16 added a count per line to the keys in !omp_offload.info.
inline constexpr bool RegionKeysHaveCount = LLVM_VERSION_MAJOR >= 16;

/// Up to 15 a variable's constructor is named __omp_offloading__<device>...
inline constexpr bool VariableNamesHaveExtraUnderscore =
    LLVM_VERSION_MAJOR <= 15;

/// 18 gave each kernel a first argument for the launch environment, and 23
/// made that the last.
inline constexpr unsigned ImplicitKernelArguments =
    LLVM_VERSION_MAJOR >= 18 && LLVM_VERSION_MAJOR < 23;

/// From 23 a CPU's kernel gets one array, of the addresses of its arguments.
inline constexpr bool CpuKernelsTakeArray = LLVM_VERSION_MAJOR >= 23;

/// 18 moved a GPU kernel's launch bounds into a global beside it.
inline constexpr bool KernelsHaveEnvironment = LLVM_VERSION_MAJOR >= 18;

/// 23 dropped one of that environment's two sizes for reductions.
inline constexpr unsigned ReductionSizes = LLVM_VERSION_MAJOR >= 23 ? 1 : 2;

/// 17 renamed OpenMPIsDevice.
bool isDeviceCompile(const clang::LangOptions &Language);

/// 18 added -fopenmp-force-usm.
bool forcesSharedMemory(const clang::LangOptions &Language);

/// 16 added aggregates that are initialised in parentheses.
const clang::Stmt *fillerOfParenList(const clang::Stmt &Node);

/// Up to 15 an attribute prints the addresses of its operands, and 16 crashes
/// on one that is left out.
bool printsOperandsOfAttributes(llvm::ArrayRef<const clang::Stmt *> Operands);

/// 19 added #embed. Empty for any other node.
llvm::StringRef embeddedBytes(const clang::Stmt &Node);

/// 19 made the attribute `counted_by` part of a member's type.
const clang::Expr *countOfArray(const clang::FieldDecl &Field);

/// A policy that prints no path. 23 replaced AnonymousTagLocations.
clang::PrintingPolicy policyWithoutPaths(const clang::LangOptions &Language);

/// 15 removed -flegacy-pass-manager.
bool usesLegacyPassManager(const clang::CodeGenOptions &CodeGen);

/// 18 added PassBuilderCallbacks; before that it takes a pass plugin.
void onPassBuilder(clang::CodeGenOptions &CodeGen,
                   std::function<void(llvm::PassBuilder &)> Callback);

/// Up to 16 a pointer may have a type.
llvm::Type *bytePointer(llvm::LLVMContext &Context);

/// 19 moved variables' debug information from intrinsic calls to records.
void forEachDebugRecordNode(const llvm::Instruction &Instruction,
                            llvm::function_ref<void(llvm::MDNode *)> Visit);

/// Up to 16 a runtime plugin for CPUs pairs the host's entries with the image's
/// by position; later ones look kernels up by name. So only there does this add
/// an entry for \p Kernel, ahead of \p Next if that is not null.
llvm::GlobalVariable *addDeviceEntry(llvm::Module &Module,
                                     llvm::Constant &Kernel,
                                     llvm::StringRef Name,
                                     llvm::GlobalVariable *Next);

} // namespace ompnames::compat

#endif
