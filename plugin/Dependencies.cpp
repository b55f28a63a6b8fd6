//===- Dependencies.cpp - Keep every side's headers in the -MD file -------===//
//
// The host's job and each device's write the same file in turn, so only the
// last one's list is left. make then misses an edit to a header like this:
//
//   #ifndef __NVPTX__
//   #include "host_only.h"
//   #endif
//
// So a device's job adds the list that it is about to replace to its own.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "ast/LexerCallbacks.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

namespace ompnames {

using namespace clang;

namespace {

class DependencyKeeper : public LexerCallbacks {
public:
  DependencyKeeper(Preprocessor &Lexer, std::vector<std::string> Paths)
      : Lexer(Lexer), Paths(std::move(Paths)) {}

private:
  /// Clang's writer came first, so it is called after this. It lists a file
  /// that __has_include has found.
  void EndOfMainFile() override {
    for (const std::string &Path : Paths)
      if (auto File = Lexer.getFileManager().getOptionalFileRef(Path))
        Lexer.getPPCallbacks()->HasInclude({}, Path, /*IsAngled=*/false, File,
                                           SrcMgr::C_User);
  }

  Preprocessor &Lexer;
  std::vector<std::string> Paths;
};

} // namespace

void keepEarlierDependencies(CompilerInstance &Compiler) {
  const std::string &Path = Compiler.getDependencyOutputOpts().OutputFile;
  if (!compat::isDeviceCompile(Compiler.getLangOpts()) ||
      !llvm::sys::fs::is_regular_file(Path))
    return;
  if (auto Rule = llvm::MemoryBuffer::getFile(Path))
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<DependencyKeeper>(
            Compiler.getPreprocessor(),
            readPrerequisites((*Rule)->getBuffer())));
}

} // namespace ompnames
