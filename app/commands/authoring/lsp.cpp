#include "app/commands.h"
#include "app/open_game.h"
#include "authoring/lsp/server.h"
#include "ui/scene/vocabulary.h"

namespace ludex::app {

void define_lsp(Command& command) {
  command.describe("Serve an editor by the Language Server Protocol", "--stdio");
  command.add_flag("--stdio", command.keep<bool>(),
                   "Use standard input and output, as it always does; some editors pass this");
  command.on_run([](const CommonOptions& common, Console& console) {
    lsp::LanguageService service(load_options(common), scene::written_forms());
    return console.in != nullptr && lsp::serve(service, *console.in, console.out) ? done : bad_input;
  });
}

}  // namespace ludex::app
