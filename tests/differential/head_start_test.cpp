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
  // Prints all that the caller can see after each call. At one call, something changes.
  static void inflate(Inflater inflater, byte[] input, int step, String change) {
    CRC32 sum = new CRC32();
    inflater.reset();
    inflater.setInput(input);
    try {
      for (int call = 0, idle = 0; idle < 2; call++) {
        ByteBuffer output = ByteBuffer.allocate(step);
        int rest = inflater.getRemaining();
        switch (call == 2 ? change : "") {
          case "move" -> inflater.setInput(ByteBuffer.allocateDirect(rest).put(input, input.length - rest, rest).flip());
          case "drop" -> inflater.setInput(new byte[0]);
          case "damage" -> input[input.length - 20] ^= 1;
          case "dictionary" -> inflater.setDictionary(new byte[500]);
          case "direct-dictionary" -> inflater.setDictionary(ByteBuffer.allocateDirect(500));
          case "direct" -> output = ByteBuffer.allocateDirect(step);
          case "odd" -> output = ByteBuffer.allocate(7);
          case "none" -> output = ByteBuffer.allocate(0);
        }
        if (inflater.inflate(output) == 0) idle++;
        sum.update(output.flip());
        System.out.println(List.of(sum.getValue(), inflater.getBytesWritten(), inflater.getBytesRead(),
            inflater.getRemaining(), inflater.needsInput(), inflater.getAdler(), inflater.finished()));
      }
    } catch (DataFormatException e) {
      System.out.println(e.getMessage());
    }
  }
  // A copy leaves zlib's pointer to its input null.
  static boolean hasRun(Inflater inflater) throws Exception {
    var theUnsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    theUnsafe.setAccessible(true);
    var unsafe = (sun.misc.Unsafe) theUnsafe.get(null);
    Object stream = unsafe.getObject(inflater, unsafe.objectFieldOffset(Inflater.class.getDeclaredField("zsRef")));
    long address = unsafe.getLong(stream, unsafe.objectFieldOffset(stream.getClass().getDeclaredField("address")));
    return unsafe.getAddress(address) != 0;
  }
  public static void main(String[] a) throws Exception {
    kept = new URLClassLoader(new URL[] {new URL("file:" + a[0])});
    kept.loadClass("Large");
    byte[] input = compressed(a[0], "Large.class");
    Inflater raw = new Inflater(true);
    inflate(raw, input, 2048, "");
    if (a.length > 1) System.out.println(hasRun(raw) ? "inflated" : "copied");
    for (int step : new int[] {700, 1024, 3072, 100_000}) {
      for (String change : "nothing move drop damage dictionary direct-dictionary direct odd none".split(" ")) {
        inflate(raw, input.clone(), step, change);
      }
    }
    inflate(raw, Arrays.copyOf(input, input.length + 5), 1024, "");
    inflate(raw, Arrays.copyOf(input, input.length - 5), 1024, "");
    inflate(new Inflater(), input, 1024, "");
    input[input.length / 2] ^= 1;
    inflate(raw, input, 1024, "");
  }
})";

// "allocate" fills 200 MB of heap. Either way it then prints how many MiB the process has to itself.
constexpr const char* kAllocating = R"(import java.io.*;
class Allocating {
  static Object last;
  public static void main(String[] a) throws Exception {
    for (int i = 0; a[0].equals("allocate") && i < 20_000; i++) last = new byte[10_000];
    try (RandomAccessFile sizes = new RandomAccessFile("/proc/self/statm", "r")) {
      String[] pages = sizes.readLine().split(" ");
      System.out.println((Long.parseLong(pages[1]) - Long.parseLong(pages[2])) * Long.parseLong(a[1]) >> 20);
    }
  }
})";

std::string large_class() {
  std::string source = "class Large {";
  for (int method = 0; method < 200; ++method) source += concat("int m", method * 7919, "() { return ", method, "; }");
  return source + "}";
}

std::string jar_of(const ZjavaRig& rig, const std::string& name, const char* source) {
  return pack(compile(rig.folder(), "classes", {{name + ".java", source}}), rig.folder() / "app.jar");
}

}  // namespace

TEST_CASE("a class file that the template has inflated is only copied, and its Inflater acts as under java", "[arm]") {
  const ZjavaRig rig(EACH_JDK());
  const std::string plugin = rig.folder() / "large.jar";
  const std::string classes = compile(rig.folder(), "large", {{"Large.java", large_class()}});
  output_of({.argv = {default_jdk().tool("jar"), "cf", plugin, "-C", classes, "."}});
  const Command command{.argv = {"-cp", jar_of(rig, "Inflating", kInflating), "Inflating", plugin}};
  output_of(rig.zjava(command));
  output_of(rig.control({"stop", "--all"}));
  CHECK_THAT(rig.compare(command).out, contains(", 0, true, 0, true]\n") && contains(", 5, false, 0, true]\n"));
  const Command telling{.argv = command.argv + Arguments{"tell"}};
  CHECK_THAT(output_of(rig.java(telling)), contains("inflated\n"));
  CHECK_THAT(output_of(rig.zjava(telling)), contains("copied\n"));
}

TEST_CASE("an app does not wait for the heap that only an earlier run filled") {
  const ZjavaRig rig(default_jdk());
  const Arguments start{"-XX:+UseSerialGC", "-Xmn300m", "-cp", jar_of(rig, "Allocating", kAllocating), "Allocating"};
  const std::string page_size = concat(::sysconf(_SC_PAGESIZE));
  const Command allocating{.argv = start + Arguments{"allocate", page_size}};
  output_of(rig.unforced(allocating));
  rig.await_builds();
  // A run that records its classes does not note its pages, and only the first two do that.
  for (int runs = 0; runs < 4; ++runs) output_of(rig.zjava(allocating));
  CHECK(std::stoi(output_of(rig.zjava(allocating))) > 150);
  CHECK(std::stoi(output_of(rig.zjava({.argv = start + Arguments{"rest", page_size}}))) < 25);
}

TEST_CASE("the template's collections neither resize the app's heap nor leave it survivors to copy") {
  const ZjavaRig rig(EACH_JDK());
  const std::string jar = jar_of(rig, "Sizing", R"(import java.lang.management.*;
  class Sizing {
    static Object last;
    public static void main(String[] a) {
      for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
        if (pool.getName().contains("Survivor")) System.out.println(pool.getUsage().getUsed() < 100_000);
      }
      // G1 grows the heap only after four pauses that took too long.
      GarbageCollectorMXBean young = ManagementFactory.getGarbageCollectorMXBeans().get(0);
      for (long end = young.getCollectionCount() + 3; young.getCollectionCount() < end;) last = new byte[100_000];
      System.out.println(Runtime.getRuntime().totalMemory() / 50_000_000);
    }
  })");
  const Command command{.argv = {"-XX:+UseG1GC", "-Xms120m", "-Xmx1g", "-XX:MaxNewSize=40m", "-cp", jar, "Sizing"}};
  output_of(rig.zjava(command));
  output_of(rig.control({"stop", "--all"}));
  CHECK(rig.compare(command).out == "true\n2\n");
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
      output_of(rig.zjava({.argv = {"-XX:MetaspaceSize=200m", "-cp", jar, "Asking", jdk.tool("jcmd")}}));
  std::smatch threshold;
  REQUIRE(std::regex_search(report, threshold, std::regex(R"(Current GC threshold: (\d+))")));
  CHECK(std::stoull(threshold[1]) > uint64_t{200} << 20U);
  CHECK(std::stoull(threshold[1]) < uint64_t{240} << 20U);
}

}  // namespace zygote::testing
