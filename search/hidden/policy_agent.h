#pragma once

#include "search/agent.h"
#include "search/net/model.h"

namespace ludex::hidden {

// The agent `policy` under hidden information. It draws its moves by the policy.
std::unique_ptr<Agent> make_believing_policy(const Seat& seat, std::shared_ptr<const net::Model> model);

}  // namespace ludex::hidden
