package zygote.internal;

import java.security.ProtectionDomain;

/** A class that a loader is about to define from a part of an array. {@code name} is its binary name. */
record ClassFile(ClassLoader loader, String name, byte[] bytes, int offset, int length, ProtectionDomain domain) {
  String digest() {
    return Host.digest(bytes, offset, length);
  }
}
