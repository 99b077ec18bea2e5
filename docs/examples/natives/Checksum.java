package com.example;

/** The library's table leaves this class out, so the VM binds its method statically, by the symbol's name. */
final class Checksum {
  private Checksum() {}

  static native int of(byte[] bytes);
}
