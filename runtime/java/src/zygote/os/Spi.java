package zygote.os;

import java.io.IOException;
import java.nio.file.Path;

/** One chip on an SPI bus, such as {@code /dev/spidev0.0}. */
public final class Spi extends Handle {
  static {
    NativeTable.require();
  }

  /** Opens a device. */
  public Spi(Path device) throws IOException {
    super(Os.open(device, Os.Access.READ_WRITE));
  }

  /** The clock's mode, from 0 to 3: polarity in the high bit, phase in the low. */
  public int mode() throws IOException {
    return descriptor.call(Spi::readMode);
  }

  /** Sets the clock's mode. */
  public void setMode(int mode) throws IOException {
    descriptor.run(fd -> writeMode(fd, mode));
  }

  /** The highest clock rate, in hertz. */
  public int speed() throws IOException {
    return descriptor.call(Spi::readSpeed);
  }

  /** Sets the highest clock rate. */
  public void setSpeed(int hertz) throws IOException {
    descriptor.run(fd -> writeSpeed(fd, hertz));
  }

  /** The size of a word. */
  public int bitsPerWord() throws IOException {
    return descriptor.call(Spi::readWordSize);
  }

  /** Sets the size of a word, from 1 to 32 bits. */
  public void setBitsPerWord(int bits) throws IOException {
    descriptor.run(fd -> writeWordSize(fd, bits));
  }

  /** Selects the chip, clocks the bytes out, and returns as many that came in meanwhile. */
  public byte[] transfer(byte[] output) throws IOException {
    return descriptor.call(fd -> exchange(fd, output));
  }

  private static native int readMode(int fd) throws IOException;
  private static native void writeMode(int fd, int mode) throws IOException;
  private static native int readSpeed(int fd) throws IOException;
  private static native void writeSpeed(int fd, int hertz) throws IOException;
  private static native int readWordSize(int fd) throws IOException;
  private static native void writeWordSize(int fd, int bits) throws IOException;
  private static native byte[] exchange(int fd, byte[] output) throws IOException;
}
