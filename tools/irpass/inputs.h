// From the command line's files and folders to a list of files.
#pragma once

#include "files.h"
#include "spool.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace irpass::tool {

struct Input {
  // Whether a file with these first bytes is to be read as a shader. In a folder, that takes a shader's extension or
  // magic number.
  bool IsShader(Bytes start) const;
  // For messages.
  std::string Name() const;

  std::string path{};
  std::string relative{};  // to the folder that it was found in, or else its file name
  size_t argument = 0;     // which of the command line's it came from
  bool in_folder = false;
  std::optional<Error> fault{};  // why it has failed already
};

// The files as they were at the start: in the order given, and each folder's sorted. No file is opened to list it.
class Inputs {
 public:
  class Reader {
   public:
    explicit Reader(const Inputs& inputs) : inputs_(&inputs), records_(inputs.records_) {}
    std::optional<Input> Next();

   private:
    const Inputs* inputs_;
    SortedStrings::Reader records_;
  };

  // The subfolder `excluded` is left out. `arguments` must stay alive.
  explicit Inputs(std::span<const std::string> arguments, const std::string& excluded = {});

  size_t size() const { return size_; }
  // Links to folders, pipes and the like, which are not in the list.
  size_t skipped() const { return skipped_; }
  std::span<const std::string> arguments() const { return arguments_; }
  bool IsFolder(size_t argument) const { return is_folder_[argument]; }
  bool has_folder() const;
  // Whether the user asked for more than one file, however many there are.
  bool several() const { return arguments_.size() > 1 || has_folder(); }

  // An Input as one string, which sorts as the list does.
  static std::string Encode(size_t argument, const std::string& relative, const std::string& fault = {});
  Input Decode(std::string_view record) const;

 private:
  void AddFolder(size_t argument, const std::string& relative, const std::string& excluded);
  void Add(std::string record);

  std::span<const std::string> arguments_;
  std::vector<bool> is_folder_;
  SortedStrings records_;
  size_t size_ = 0;
  size_t skipped_ = 0;
};

}  // namespace irpass::tool
