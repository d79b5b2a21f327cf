// Unwraps what a test needs to succeed, and fails the test with the error's message if it did not.
//
//   const Pipeline pipeline = Must(Pipeline::Parse("force-precise"));
#pragma once

#include <irpass/ir/result.h>

#include <stdexcept>

namespace irpass::test {

inline void Must(const Status& status) {
  if (!status) throw std::runtime_error(status.error().message);
}

template <class T>
T Must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

// For matching against the message that a test expects. Empty on success.
template <class ResultOrStatus>
std::string ErrorOf(const ResultOrStatus& result) {
  return result ? "" : result.error().message;
}

}  // namespace irpass::test
