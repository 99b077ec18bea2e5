package com.example;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import zygote.jni.CalledByNative;

/** A vendor's class with natives, bound both ways, and a native thread that calls back. */
public final class Thermostat {
  static {
    System.loadLibrary("thermostat");
  }

  private final BlockingQueue<String> readings = new LinkedBlockingQueue<>();

  private Thermostat() {}

  /** Bound dynamically, by the library's table. */
  private static native double toFahrenheit(double celsius);

  /** Bound dynamically too. It starts a native thread that reports each value. */
  private native void replay(int[] celsius);

  @CalledByNative
  private void onReading(int celsius) {
    readings.add(celsius + " C is " + toFahrenheit(celsius) + " F, on " + Thread.currentThread().getName());
  }

  public static void main(String[] arguments) throws InterruptedException {
    System.out.println("checksum " + Checksum.of(new byte[] {1, 2, 3}));
    Thermostat thermostat = new Thermostat();
    int[] values = {0, 100};
    thermostat.replay(values);
    for (int i = 0; i < values.length; i++) System.out.println(thermostat.readings.take());
  }
}
