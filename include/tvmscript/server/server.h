#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "tvmscript/workspace/settings.h"

/// The Language Server Protocol, 3.17.
namespace tvmscript::server {

struct Options {
  workspace::SettingsOptions settings;
  /// The program's, which the client is told.
  std::string version;
};

/// One conversation with an editor, as bytes in and bytes out.
class Server {
 public:
  /// Gets one whole frame at a time.
  using Send = std::function<void(std::string_view bytes)>;

  explicit Server(Send send, Options options = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// Takes any bytes, cut anywhere, and handles the messages that they complete. Only then does it
  /// check the documents that have changed, so hand it all that has arrived. It throws only what
  /// `Send` does, and needs a stack of `limits::kStackBytes`.
  void Receive(std::string_view bytes);

  /// After `exit` it takes no more.
  [[nodiscard]] bool has_exited() const;
  /// Whether `shutdown` has come, without which an end is a failure.
  [[nodiscard]] bool is_shut_down() const;

 private:
  class Conversation;
  std::unique_ptr<Conversation> conversation_;
};

}  // namespace tvmscript::server
