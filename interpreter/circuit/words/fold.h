#pragma once

#include "interpreter/circuit/words/word_netlist.h"
#include "interpreter/circuit/words/word_program.h"

namespace ludex::circuit {

// Folds gates of the same shape into operations on words. For a board that gives the shifts and masks of a
// bitboard program, with no knowledge of boards.
WordProgram fold_into_words(const WordNetlist& netlist, const WordInputs& inputs, WorkMeter& meter);

}  // namespace ludex::circuit
