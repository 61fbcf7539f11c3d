#pragma once

#include <memory>

namespace ludex::relational {

struct JoinCode;
struct RunContext;

// How to run the joins that run often. The answers, their order and the work counted are the same either way.
enum class HotJoins : bool { interpreted, assembled };

// Makes and owns x86-64 code for joins. An interpreter shares its branches among all the joins, which the
// processor then fails to predict.
class JoinMachineCode {
 public:
  JoinMachineCode();
  JoinMachineCode(const JoinMachineCode&) = delete;
  JoinMachineCode& operator=(const JoinMachineCode&) = delete;
  ~JoinMachineCode();

  // Sets the code's `machine_code` and its procedure's `entry`, unless the code is huge or this system cannot
  // run it. Neither argument may move afterwards.
  void assemble(JoinCode& code, RunContext& context);

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

}  // namespace ludex::relational
