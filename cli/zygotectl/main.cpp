#include <algorithm>
#include <cstdio>

#include "base/error.h"
#include "base/lines.h"
#include "base/text.h"
#include "cli/zygotectl/client_options.h"
#include "cli/zygotectl/command_line.h"
#include "protocol/client/connection.h"

int main(int argc, char** argv) {
  try {
    zygote::run_client({argv + std::min(argc, 1), argv + argc});
    return 0;
  } catch (const zygote::DaemonError& error) {
    (void)std::fprintf(stderr, "zygotectl: %s\n", zygote::printable_paragraph(error.what()).c_str());
  } catch (const zygote::ProgramError& error) {
    (void)std::fprintf(stderr, "zygotectl: %s\n", zygote::printable_paragraph(error.what()).c_str());
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "zygotectl: %s\n", zygote::printable(error.what()).c_str());
  }
  return zygote::kClientFailureStatus;
}
