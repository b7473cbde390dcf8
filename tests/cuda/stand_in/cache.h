// What has been compiled stays in the folder `CACHE`, from run to run.
#pragma once
#include <filesystem>
#include <fstream>
#include <string>

// The path, without an ending, for what is made from `text`.
inline std::string cached(const std::string& text) { return CACHE "/" + std::to_string(std::hash<std::string>()(text)); }
