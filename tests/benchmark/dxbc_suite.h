// DXBC to SPIR-V beside vkd3d's library, and the work on containers.
#pragma once

#include <irpass/compile.h>

#include <string>
#include <vector>

namespace irpass::test {

class DxbcSuite {
 public:
  static constexpr const char* kWhole = "dxbc/whole";
  static constexpr const char* kPeer = "vkd3d/whole";

  // Keeps the containers that both programs can translate.
  explicit DxbcSuite(const std::string& folder);

  bool empty() const { return shaders_.empty(); }
  void Register();

 private:
  Compiler compiler_;
  std::vector<std::string> shaders_;
};

}  // namespace irpass::test
