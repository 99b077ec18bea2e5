package checks;

import static checks.Check.equal;
import static checks.Check.expect;
import static checks.Check.fails;
import static checks.Check.failsWith;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import zygote.os.I2c;
import zygote.os.Spi;

/** Runs with simulated_buses.cpp preloaded. */
final class Buses {
  public static void i2c() throws IOException {
    Path bus = Files.createFile(Path.of("i2c"));
    try (I2c chip = new I2c(bus, 0x50); I2c absent = new I2c(bus, 0x51)) {
      chip.writeWord(0, 0xBEEF);
      chip.writeByte(2, 0xFE);
      chip.writeBlock(3, new byte[] {1, 2, 3});
      equal(chip.readByte(1), 0xBE);
      equal(chip.readWord(1), 0xFEBE);
      equal(chip.readBlock(4, 2), new byte[] {2, 3});

      expect(chip.canTransfer());
      equal(chip.transfer(new byte[] {4, 9}, 0), new byte[0]);
      equal(chip.transfer(new byte[] {3}, 2), new byte[] {1, 9});
      equal(chip.transfer(new byte[0], 1), new byte[] {3});

      equal(failsWith("ENXIO", () -> absent.readByte(0)).path(), Optional.of("i2c"));
      failsWith("ENXIO", () -> absent.transfer(new byte[0], 0));
      fails(IllegalArgumentException.class, () -> chip.writeBlock(0, new byte[33]));
      fails(IllegalArgumentException.class, () -> chip.readBlock(0, 0));
      fails(IllegalArgumentException.class, () -> chip.writeByte(256, 0));
      fails(IllegalArgumentException.class, () -> chip.transfer(new byte[1], -1));
    }
  }

  public static void spi() throws IOException {
    try (Spi chip = new Spi(Files.createFile(Path.of("spi")))) {
      equal(chip.bitsPerWord(), 8);
      chip.setMode(2);
      chip.setSpeed(8_000_000);
      chip.setBitsPerWord(16);
      equal(List.of(chip.mode(), chip.speed(), chip.bitsPerWord()), List.of(2, 8_000_000, 16));
      // The chip answers only if setMode kept the polarity of its select line.
      equal(chip.transfer(new byte[] {0, 15}), new byte[] {-1, -16});
    }
  }
}
