//===- StandIns.cpp - Choose the key that Clang computes for a site -------===//

#include "ast/StandIns.h"
#include "core/Transient.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

namespace ompnames {

using namespace clang;

/// With its newline. A directive that starts further right shows at the end.
static constexpr unsigned RowWidth = 256;

StandIns::StandIns(SourceManager &Sources, const CodeGenOptions &CodeGen)
    : Sources(Sources), HasCoverage(CodeGen.CoverageMapping),
      WantChecksums(CodeGen.DwarfVersion >= 5 &&
                    CodeGen.hasReducedDebugInfo()) {}

/// Returns the start of its first row.
SourceLocation StandIns::addBuffer(unsigned FirstLine, unsigned Rows,
                                   SourceLocation IncludedAt) {
  auto Buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      FirstLine - 1 + size_t{Rows} * RowWidth, pluginPath());
  char *Next = std::fill_n(Buffer->getBufferStart(), FirstLine - 1, '\n');
  while (Next != Buffer->getBufferEnd())
    Next = std::fill_n(std::fill_n(Next, RowWidth - 1, ' '), 1, '\n');
  FileID File =
      Sources.createFileID(std::move(Buffer), SrcMgr::C_User, 0, 0, IncludedAt);
  return Sources.getLocForStartOfFile(File).getLocWithOffset(FirstLine - 1);
}

SourceLocation StandIns::sharedRow(unsigned Line) {
  if (Line >= EndLine) {
    // Doubling keeps the cost of the leading newlines linear.
    FirstRow = addBuffer(Line, Line, {});
    FirstLine = Line;
    EndLine = 2 * Line;
  }
  LatestLine = Line;
  return FirstRow.getLocWithOffset((Line - FirstLine) * RowWidth);
}

unsigned StandIns::aliasFor(const PresumedLoc &Place) {
  auto [Alias, IsNew] = Aliases.try_emplace(Place.getFilename());
  if (!IsNew)
    return Alias->second;
  std::string Checksum;
  if (WantChecksums && Place.getFileID().isValid()) {
    StringRef Text = Sources.getBufferData(Place.getFileID());
    Checksum = llvm::toHex(llvm::MD5::hash(llvm::arrayRefFromStringRef(Text)),
                           /*LowerCase=*/true);
  }
  return Alias->second = Sources.getLineTableFilenameID(
             aliasOf(Place.getFilename(), Checksum));
}

SourceLocation StandIns::create(SourceLocation Real, unsigned Line,
                                bool MayShare) {
  PresumedLoc Place = Sources.getPresumedLoc(Real);
  if (Place.isInvalid())
    return Real;
  // A buffer takes its line notes only in ascending order.
  SourceLocation Row = MayShare && Line > LatestLine ? sharedRow(Line)
                                                     : addBuffer(Line, 1, Real);
  // A line note numbers the line after its own.
  Sources.AddLineNote(Row, Place.getLine() + 1, aliasFor(Place),
                      /*IsFileEntry=*/false, /*IsFileExit=*/false,
                      Sources.getFileCharacteristic(Real));
  return Row.getLocWithOffset(std::min(Place.getColumn(), RowWidth - 1) - 1);
}

SourceLocation StandIns::forRegion(SourceLocation Real, unsigned Line) {
  // Coverage needs to know where a statement's buffer is included.
  return create(Real, Line, /*MayShare=*/!HasCoverage);
}

void StandIns::move(DeclaratorDecl &Global, unsigned Line) {
  Global.setInnerLocStart(
      create(Global.getInnerLocStart(), Line, /*MayShare=*/true));
}

} // namespace ompnames
