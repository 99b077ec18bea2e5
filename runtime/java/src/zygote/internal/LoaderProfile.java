package zygote.internal;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import zygote.jni.CalledByNative;

/** What the profile says about one of the program's own class loaders. See ProfiledLoader in protocol/profile.h. */
final class LoaderProfile {
  static final String BUILT_IN = "-";

  final String key;
  final List<String> jars;
  final List<String> searchedJars;
  final List<String> callSites;
  final Map<String, String> imports = new HashMap<>();
  final Map<String, String> digests = new LinkedHashMap<>();
  final Map<String, String> hotMethods = new HashMap<>();

  @CalledByNative
  LoaderProfile(String key, String[] jars, String[] searchedJars, String[] callSites) {
    this.key = key;
    this.jars = List.of(jars);
    this.searchedJars = List.of(searchedJars);
    this.callSites = List.of(callSites);
  }

  @CalledByNative
  void addImport(String name, String keyOfLoader) {
    imports.put(name, keyOfLoader);
  }

  @CalledByNative
  void addClass(String name, String digest, String methods) {
    digests.put(name, digest);
    hotMethods.put(name, methods);
  }

  String family() {
    return key.substring(0, key.indexOf('/') + 1);
  }
}
