//===- InputOutput.cpp - What the reading subcommands share ---------------===//

#include "cli/InputOutput.h"
#include "cli/CommandLine.h"

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

Expected<std::vector<Input>> readInputs(ArrayRef<std::string> Paths) {
  std::vector<Input> Inputs;
  Error Problems = Error::success();
  for (const std::string &Path : Paths) {
    if (Expected<Input> Read = readInput(Path))
      Inputs.push_back(std::move(*Read));
    else
      Problems = joinErrors(std::move(Problems), Read.takeError());
  }
  if (Problems)
    return Problems;
  return Inputs;
}

void printJson(function_ref<void(json::OStream &)> Fields) {
  json::OStream Json(outs(), /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("schema_version", JsonSchemaVersion);
    Fields(Json);
  });
  outs() << '\n';
}

json::Value jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Value jsonTextOrNull(StringRef Text) {
  return Text.empty() ? nullptr : jsonText(Text);
}

int finishOutput(int Status) {
  outs().flush();
  std::error_code Failure = outs().error();
  if (!Failure)
    return Status;
  outs().clear_error();
  return reportError(makeError("can't write the output: " + Failure.message()));
}

} // namespace ompnames
