#pragma once

#include <optional>
#include <span>
#include <string>

#include "ui/scene/advised/advice.h"
#include "ui/scene/knowledge.h"
#include "ui/scene/scene.h"

// A game's text, put together for people. Each function is given bounds, and so cannot tell more than they
// do.
namespace ludex::scene {

Caption caption_of(Term subject, const DisplayAdvice& advice);

// Empty unless it reads as a few sentences. KIF has no other place to say how to play.
std::string opening_comment(const gdl::Source& source);

// The phase, the role's prompt, and what its moves are for.
void add_text(Scene& scene, const DisplayAdvice& advice, std::span<const Term> known_facts,
              std::optional<Role> role);

// These two throw as a Phrasebook does.
Story story_of(const Knowledge::StepBounds& step, std::span<const Term> things, Phrasebook& book,
               const DisplayAdvice& labels);
std::string result_in(const FactBounds& facts, std::span<const int> goals, Phrasebook& book,
                      const DisplayAdvice& labels);

}  // namespace ludex::scene
