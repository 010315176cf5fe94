#pragma once

#include <string>
#include <string_view>

/// Paths as plain strings, since `std::filesystem::path` allocates for each of its parts.
namespace tvmscript::workspace {

/// Empty for a bare name, and `/` for the root itself.
std::string_view FolderOf(std::string_view path);
std::string_view NameOf(std::string_view path);
/// `name` alone if it is absolute, or if `folder` is empty.
std::string Join(std::string_view folder, std::string_view name);
/// What follows `folder` and a slash in `path`; empty if `path` is not under it.
std::string_view Below(std::string_view folder, std::string_view path);
/// `path` from `folder` on if it lies under that, and else whole.
std::string Shorten(std::string_view folder, std::string_view path);
/// A source's name from the root on, without `.` and `..`. `<stdin>` stays as it is.
std::string Absolute(std::string_view working_folder, std::string_view name);

/// Absolute, and without links as far as it exists. An empty path is the working folder.
std::string Resolve(std::string_view path);
/// The nearest folder, from the absolute `folder` upwards, that is the top of a project. Empty if
/// there is none. An installed package is no part of a project that lies around it.
std::string ProjectRoot(std::string_view folder);
/// Links are followed.
bool Exists(const std::string& path);
bool IsFile(const std::string& path);
bool IsFolder(const std::string& path);

}  // namespace tvmscript::workspace
