#pragma once

#include <nlohmann/json_fwd.hpp>

#include "gdl/load.h"
#include "ui/web/session.h"

// What the page is sent. ui/page/src/protocol.ts declares the same shapes.
namespace ludex::web {

using Json = nlohmann::json;

Json json_of(const scene::Piece& piece);
Json json_of(const scene::SceneMove& move, const TermStore& terms);
Json json_of(const scene::Scene& scene, const TermStore& terms);

Json json_of(const Snapshot& snapshot, const Session& session);
Json json_of(const std::vector<scene::Board>& boards);
Json json_of(const ToldThought& told, const Session& session);
Json json_of(const BeliefView& beliefs);

}  // namespace ludex::web
