package jdk.test.whitebox;

/** HotSpot gives the functions that control its compilers only to a class of the boot loader that has this name. */
final class WhiteBox {
  private WhiteBox() {}

  private static native void registerNatives();
}
