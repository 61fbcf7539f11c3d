#pragma once

#include "app/command.h"

// Each subcommand declares its arguments and its action, in the file of its name.
namespace ludex::app {

void define_new(Command& command);
void define_check(Command& command);
void define_test(Command& command);
void define_why(Command& command);
void define_balance(Command& command);
void define_replay(Command& command);
void define_fmt(Command& command);
void define_lsp(Command& command);
void define_export(Command& command);
void define_perft(Command& command);
void define_bench(Command& command);
void define_circuit(Command& command);
void define_agents(Command& command);
void define_analyze(Command& command);
void define_beliefs(Command& command);
void define_solve(Command& command);
void define_exploit(Command& command);  // beside solve, whose report it shares
void define_play(Command& command);
void define_match(Command& command);
void define_web(Command& command);
void define_serve(Command& command);
void define_learn(Command& command);
void define_likely(Command& command);
void define_book(Command& command);
void define_train(Command& command);
void define_tournament(Command& command);
void define_report(Command& command);
void define_tune(Command& command);
void define_generate(Command& command);

}  // namespace ludex::app
