//===- Paths.cpp - Source paths in output and in build files --------------===//

#include "core/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace ompnames {

namespace path = llvm::sys::path;

Paths::Paths(PrefixMap Prefixes, llvm::StringRef MainFile,
             llvm::StringRef WorkingDirectory)
    : Prefixes(std::move(Prefixes)) {
  llvm::SmallString<256> Folder = path::is_absolute(MainFile)
                                      ? path::parent_path(MainFile)
                                      : WorkingDirectory;
  path::remove_dots(Folder, /*remove_dot_dot=*/true);
  Base = Folder.str().str();
  BaseIsMapped = remap(Base + "/").has_value();

  llvm::SmallString<256> Full = MainFile;
  if (!path::is_absolute(MainFile))
    path::append(Full = WorkingDirectory, MainFile);
  path::remove_dots(Full, /*remove_dot_dot=*/true);
  auto Mapped = [&](llvm::StringRef Path) {
    return path::remove_leading_dotslash(remap(Path).value_or(Path.str()))
        .str();
  };
  this->MainFile = Mapped(MainFile);
  FullMainFile = Mapped(Full);
}

std::optional<std::string> Paths::remap(llvm::StringRef Path) const {
  llvm::SmallString<256> Mapped = Path;
  for (const auto &[From, To] : Prefixes)
    if (path::replace_path_prefix(Mapped, From, To))
      return Mapped.str().str();
  return std::nullopt;
}

/// Keeps \p Path absolute if it shares nothing but the root with \p Folder.
static std::string relativeTo(llvm::StringRef Folder, llvm::StringRef Path) {
  llvm::SmallString<256> Clean = Path;
  path::remove_dots(Clean, /*remove_dot_dot=*/true);
  auto [InFolder, InPath] =
      std::mismatch(path::begin(Folder), path::end(Folder), path::begin(Clean),
                    path::end(Clean));
  if (InFolder != path::end(Folder) && InFolder == ++path::begin(Folder))
    return Path.str();
  llvm::SmallString<256> Relative;
  for (; InFolder != path::end(Folder); ++InFolder)
    path::append(Relative, "..");
  path::append(Relative, InPath, path::end(Clean));
  return Relative.str().str();
}

std::string Paths::portable(llvm::StringRef Path, bool IsSystemHeader) const {
  if (auto Mapped = remap(Path))
    return path::remove_leading_dotslash(*Mapped).str();
  if (!path::is_absolute(Path))
    return path::remove_leading_dotslash(Path).str();
  // A system header is usually outside the checkout, unless it is below Base.
  std::string Relative = relativeTo(Base, Path);
  bool Outside = *path::begin(Relative) == "..";
  return BaseIsMapped || (IsSystemHeader && Outside) ? Path.str() : Relative;
}

static std::optional<std::string> unescapePrefix(llvm::StringRef Text) {
  constexpr llvm::StringLiteral Escapes = "#+.", Meanings = "%=:";
  std::string Prefix;
  for (size_t At = 0; At != Text.size(); ++At) {
    if (Text[At] != '%') {
      Prefix += Text[At];
      continue;
    }
    size_t Escape = Escapes.find_first_of(Text.substr(++At, 1));
    if (Escape == llvm::StringRef::npos)
      return std::nullopt;
    Prefix += Meanings[Escape];
  }
  return Prefix;
}

std::optional<Paths::PrefixMap> parseBuildPathMap(llvm::StringRef Text) {
  llvm::SmallVector<llvm::StringRef> Pairs;
  llvm::SplitString(Text, Pairs, ":");
  Paths::PrefixMap Prefixes;
  for (llvm::StringRef Pair : llvm::reverse(Pairs)) {
    auto To = unescapePrefix(Pair.split('=').first);
    auto From = unescapePrefix(Pair.split('=').second);
    if (Pair.count('=') != 1 || !From || !To)
      return std::nullopt;
    Prefixes.emplace_back(*From, *To);
  }
  return Prefixes;
}

// Clang writes a space as "\ ", a # as "\#" and a $ as "$$".
std::vector<std::string> readPrerequisites(llvm::StringRef Rule) {
  std::vector<std::string> Paths;
  std::string Word;
  bool IsPastTargets = false;
  while (!Rule.empty()) {
    if (Rule.consume_front("\\\n"))
      continue;
    if (Rule.consume_front("\\ ")) {
      Word += ' ';
    } else if (Rule.consume_front("\\#")) {
      Word += '#';
    } else if (Rule.consume_front("$$")) {
      Word += '$';
    } else if (Rule.front() != ' ' && Rule.front() != '\n') {
      Word += Rule.front();
      Rule = Rule.drop_front();
    } else {
      if (IsPastTargets && !Word.empty())
        Paths.push_back(Word);
      IsPastTargets |= !Word.empty() && Word.back() == ':';
      Word.clear();
      Rule = Rule.front() == '\n' ? "" : Rule.drop_front();
    }
  }
  return Paths;
}

} // namespace ompnames
