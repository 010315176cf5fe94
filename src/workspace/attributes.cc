#include "attributes.h"

#ifdef __linux__

#include <linux/limits.h>
#include <sys/xattr.h>

#include <array>
#include <cerrno>

#include "tvmscript/base/strings.h"

namespace tvmscript::workspace {
namespace {

constexpr const char* kAcl = "system.posix_acl_access";

bool Copy(const std::string& path, const char* name, int descriptor) {
  std::array<char, XATTR_SIZE_MAX> value;
  const ssize_t size = getxattr(path.c_str(), name, value.data(), value.size());
  return size >= 0 && fsetxattr(descriptor, name, value.data(), size, 0) == 0;
}

}  // namespace

bool CopyAttributes(const std::string& path, int descriptor) {
  std::array<char, XATTR_LIST_MAX> names;
  const ssize_t size = listxattr(path.c_str(), names.data(), names.size());
  if (size < 0) return errno == ENOTSUP;
  // A new file has the default ACL of its folder, which the old one may lack.
  if (fremovexattr(descriptor, kAcl) != 0 && errno != ENODATA && errno != ENOTSUP) return false;
  for (const std::string_view name : Split({names.data(), static_cast<size_t>(size)}, '\0')) {
    // The others of this class vouch for the old text.
    if (name.starts_with("security.") && name != "security.selinux") continue;
    if (!Copy(path, name.data(), descriptor) && name.starts_with("system.")) return false;
  }
  return true;
}

}  // namespace tvmscript::workspace

#else

bool tvmscript::workspace::CopyAttributes(const std::string& /*path*/, int /*descriptor*/) {
  return true;
}

#endif
