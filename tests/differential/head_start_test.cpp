// An image spares its app some work that has nothing to do with classes. Each case shows that this happens, and that
// the result stays the same.

#include <regex>

#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

constexpr const char* kInflating = R"(import java.net.*; import java.nio.*; import java.nio.file.*; import java.util.*;
import java.util.zip.*;
public class Inflating {
  static ClassLoader kept;
  static byte[] compressed(String jar, String name) throws Exception {
    byte[] all = Files.readAllBytes(Path.of(jar));
    int start = new String(all, 0).indexOf(name);
    start += name.length() + all[start - 2];
    try (ZipFile zip = new ZipFile(jar)) {
      return Arrays.copyOfRange(all, start, start + (int) zip.getEntry(name).getCompressedSize());
    }
  }
  // Each call gets another kind of buffer for its output, and at some point the rest of the input moves.
  static String inflate(Inflater inflater, byte[] input, int step, int movesAt) {
    CRC32 sum = new CRC32();
    inflater.reset();
    inflater.setInput(input);
    try {
      for (int call = 0; !inflater.finished(); call++) {
        if (call == movesAt) {
          int rest = inflater.getRemaining();
          inflater.setInput(ByteBuffer.allocateDirect(rest).put(input, input.length - rest, rest).flip());
        }
        ByteBuffer output = call % 2 == 0 ? ByteBuffer.allocate(step) : ByteBuffer.allocateDirect(step);
        if (inflater.inflate(output) == 0 && !inflater.finished()) return "stuck";
        sum.update(output.flip());
      }
      return List.of(sum.getValue(), inflater.getBytesWritten(), input.length - inflater.getBytesRead(),
          inflater.inflate(new byte[9]), inflater.getRemaining()).toString();
    } catch (DataFormatException e) {
      return e.getMessage();
    }
  }
  public static void main(String[] a) throws Exception {
    kept = new URLClassLoader(new URL[] {new URL("file:" + a[0])});
    kept.loadClass("plugin.Plugin");
    byte[] input = compressed(a[0], "plugin/Plugin.class");
    Inflater raw = new Inflater(true);
    raw.setInput(input);
    raw.inflate(new byte[100]);
    if (a.length > 1) System.out.println(raw.getBytesRead() == 0 ? "copied" : "inflated");
    for (int step : new int[] {1, 100, 100_000}) {
      for (int movesAt : new int[] {-1, 0, 3}) System.out.println(inflate(raw, input, step, movesAt));
    }
    System.out.println(inflate(raw, Arrays.copyOf(input, input.length + 5), 100, -1));
    System.out.println(inflate(raw, Arrays.copyOf(input, input.length - 5), 100, -1));
    System.out.println(inflate(new Inflater(), input, 100, -1));
    input[input.length / 2] ^= 1;
    System.out.println(inflate(raw, input, 100, -1));
  }
})";

// With "allocate" it fills 60 MB of heap. Otherwise it only waits until the process has that much.
constexpr const char* kAllocating = R"(import java.io.*;
class Allocating {
  static Object last;
  public static void main(String[] a) throws Exception {
    for (int i = 0; a[0].equals("allocate") && i < 6000; i++) last = new byte[10_000];
    byte[] text = new byte[100];
    try (RandomAccessFile sizes = new RandomAccessFile("/proc/self/statm", "r")) {
      for (int tries = 0; tries < 2000; tries++, Thread.sleep(5)) {
        sizes.seek(0);
        String[] pages = new String(text, 0, sizes.read(text)).split(" ");
        if ((Long.parseLong(pages[1]) - Long.parseLong(pages[2])) * Long.parseLong(a[1]) > 60_000_000) return;
      }
    }
    System.exit(1);
  }
})";

std::string jar_of(const ZjavaRig& rig, const std::string& name, const char* source) {
  return pack(compile(rig.folder(), "classes", {{name + ".java", source}}), rig.folder() / "app.jar");
}

}  // namespace

TEST_CASE("a class file that the template has inflated is only copied, whichever way the program inflates it",
          "[arm]") {
  const ZjavaRig rig(EACH_JDK());
  const Command command{.argv = {"-cp", jar_of(rig, "Inflating", kInflating), "Inflating", fixture_jar("plugin")}};
  output_of(rig.zjava(command));
  output_of(rig.control({"stop", "--all"}));
  CHECK_THAT(rig.compare(command).out, contains(", 0, 0, 0]\n") && contains(", 5, 0, 5]\nstuck\n"));
  const Command telling{.argv = command.argv + Arguments{"tell"}};
  CHECK_THAT(output_of(rig.java(telling)), contains("inflated\n"));
  CHECK_THAT(output_of(rig.zjava(telling)), contains("copied\n"));
}

TEST_CASE("an app is given the pages of heap that an earlier run filled, before it needs them") {
  const ZjavaRig rig(default_jdk());
  const Arguments start{"-XX:+UseSerialGC", "-Xmn200m", "-cp", jar_of(rig, "Allocating", kAllocating), "Allocating"};
  const std::string page_size = concat(::sysconf(_SC_PAGESIZE));
  const Command allocating{.argv = start + Arguments{"allocate", page_size}};
  output_of(rig.unforced(allocating));
  rig.await_builds();
  // A run that records its classes does not note its pages, and only the first two do that.
  for (int runs = 0; runs < 4; ++runs) output_of(rig.zjava(allocating));
  CHECK(run(rig.zjava({.argv = start + Arguments{"wait", page_size}})) == Result{});
}

TEST_CASE("the template's classes do not bring the app's first collection closer") {
  const Jdk jdk = EACH_JDK();
  const ZjavaRig rig(jdk);
  const std::string jar = jar_of(rig, "Asking", R"(class Asking {
    public static void main(String[] a) throws Exception {
      new ProcessBuilder(a[0], "" + ProcessHandle.current().pid(), "VM.metaspace", "scale=1").inheritIO().start().waitFor();
    }
  })");
  const std::string report =
      output_of(rig.zjava({.argv = {"-XX:MetaspaceSize=20m", "-cp", jar, "Asking", jdk.tool("jcmd")}}));
  std::smatch threshold;
  REQUIRE(std::regex_search(report, threshold, std::regex(R"(Current GC threshold: (\d+))")));
  CHECK(std::stoull(threshold[1]) >= uint64_t{40} << 20U);
}

}  // namespace zygote::testing
