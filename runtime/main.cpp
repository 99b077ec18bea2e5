// This is zygote-template, the program that holds the JVM. zygoted starts it as a template, and zjava as an app that
// may take a checkpoint. It is also every app's /proc/self/exe, so if anything else starts it, it runs java instead.

#include <unistd.h>

#include <string_view>
#include <vector>

#include "base/files.h"
#include "protocol/image/checkpoint.h"
#include "protocol/template/service_order.h"
#include "runtime/checkpoint/checkpointed_run.h"
#include "runtime/checkpoint/writer.h"
#include "runtime/child/launch.h"
#include "runtime/child/own_executable.h"
#include "runtime/natives/table.h"
#include "runtime/template/template.h"

int main(int argc, char** argv) {
  using Words = std::vector<std::string_view>;
  const Words words(argv, argv + argc);
  if (words.size() == 3 && words[1] == zygote::kCheckpointedRunOption) zygote::run_until_checkpoint(words[2]);
  if (words.size() == 2 && words[1] == zygote::kWriterOption) return zygote::write_checkpoint_of_parent();
  if (words.size() == 3 && words[1] == zygote::kLaunchOption) zygote::launch_replacement(words[2]);
  if (words == Words{"zygoted", "--list-natives"}) {
    zygote::write_all(STDOUT_FILENO, zygote::list_natives(zygote::platform_natives()));
    return 0;
  }
  if (!zygote::was_started_as_template()) zygote::exec_java_of_app(argv);
  zygote::run_template();
}
