//===- RegionGuard.h - Make a region right, or have it stop ---------------===//
//
// This sees a device's region just before its kernel is emitted:
//
//   #pragma omp target map(cell)
//   {
//     assert(verbose);      // only the host's: a spare argument
//     cell.mass *= scale;   // at another offset, or only the device's: a trap
//   }
//
// A trap goes into the AST, as `(trap(), scale)`, because in the IR a use looks
// like the handing on of a variable to a team or a thread.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_REGIONGUARD_H
#define OMPNAMES_PLUGIN_LAYOUTS_REGIONGUARD_H

#include "core/Job.h"
#include "layouts/LayoutCheck.h"
#include "layouts/ShapeBuilder.h"

namespace ompnames {

class RegionGuard {
public:
  RegionGuard(DeviceJob &Device, const SourceView &View)
      : Shapes(View), Check(Device.Host.Types, Shapes.Types), Device(Device) {}

  void guard(size_t HostIndex, clang::OMPExecutableDirective &Directive,
             const clang::FunctionDecl &Function);

  /// For each of the device's captures, the index of the host's.
  ArgumentOrder match(const Site &Host, llvm::ArrayRef<Capture> Captures);
  void noteCaptures(const Capture &OnHost, const Capture &OnDevice);

  ShapeBuilder Shapes;
  LayoutCheck Check;

private:
  void guardUnpassed(const Site &Host, const Capture &Captured,
                     const clang::Decl *Variable, clang::Stmt *&Body);
  /// In Misreads.cpp.
  void guardLayouts(const Site &Host, const ArgumentOrder &Order,
                    llvm::ArrayRef<Capture> Captures,
                    clang::OMPExecutableDirective &Directive,
                    const clang::FunctionDecl &Function);
  void trapAt(clang::Stmt *&Use, Trap::Condition When, std::string Reason,
              std::string Kernel = "");

  DeviceJob &Device;
};

/// The variable of a region's capture, or null for `this` or a length.
const clang::Decl *capturedVariable(const clang::OMPExecutableDirective &Region,
                                    size_t Index);

/// Without references, pointers and arrays.
const clang::Type *elementTypeOf(const clang::ValueDecl &Data);

/// Whether \p Node only gives a value to a variable that nothing uses.
bool isIdleDeclaration(const clang::Stmt &Node,
                       const clang::ASTContext &Context);

/// Whether a generic lambda is known only by its pattern so far.
bool awaitsInstance(const clang::LambdaExpr &Lambda);

/// Visits, in the order of the source, each place in \p Root that holds a node
/// which may be evaluated. Where \p Visit returns false it goes no deeper.
void forEachEvaluated(
    clang::Stmt *&Root,
    llvm::function_ref<bool(clang::Stmt *&Node, const clang::Stmt *Parent)>
        Visit);

} // namespace ompnames

#endif
