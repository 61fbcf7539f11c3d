#pragma once

#include <string>

#include "tournament/store/query.h"

// The format of a tournament's database.
namespace ludex::tournament {

inline constexpr int database_version = 3;

// 0 for an empty database. Throws InputError, with `name`, for any other kind of file and for a later format.
int version_of(SQLite::Database& database, const std::string& name);

// Brings it from that version to the current one, within the caller's transaction.
void upgrade(SQLite::Database& database, int version);

}  // namespace ludex::tournament
