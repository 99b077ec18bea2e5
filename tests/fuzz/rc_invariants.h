#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "init/rc/parser.h"
#include "protocol/text.h"

namespace zygote::init {

// Parses any bytes as an rc file. Returns the name of a promise that the parser broke, or nothing.
inline std::string_view broken_rc_invariant(std::string_view text) {
  Script script;
  parse(text, "f", script);
  if (!std::ranges::all_of(script.errors, [](const std::string& error) { return error.starts_with("f:"); })) {
    return "every error has a place";
  }
  for (const ServiceSpec& service : script.services) {
    if (service.command.empty() || service.command[0].empty()) return "every service has a program";
    if (service.defective && script.errors.empty()) return "a defect is reported";
    if (std::ranges::count(script.services, service.name, &ServiceSpec::name) != 1) return "names are unique";
  }
  if (text.find('\r') != std::string_view::npos) return {};
  Script from_crlf;
  parse(join(split(text, '\n'), "\r\n"), "f", from_crlf);
  return from_crlf == script ? "" : "CRLF changes nothing";
}

}  // namespace zygote::init
