package zygote.internal;

import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;

/**
 * What a profile says about a lambda. The first four parts are arguments of {@link
 * java.lang.invoke.LambdaMetafactory#metafactory}. The others name the method that the lambda calls, and {@code kind}
 * is one of the numbers in {@link MethodHandleInfo}.
 */
record RecordedLambda(String name, MethodType factoryType, MethodType interfaceType, MethodType dynamicType, byte kind,
    Class<?> owner, String method, MethodType methodType) {
  /** The JVM trusts whoever links a lambda to have checked this much, and crashes otherwise. */
  RecordedLambda {
    boolean isCall = kind >= MethodHandleInfo.REF_invokeVirtual && kind <= MethodHandleInfo.REF_invokeInterface;
    boolean fitsName =
        kind == MethodHandleInfo.REF_newInvokeSpecial ? method.equals("<init>") : !method.startsWith("<");
    if (!isCall || !fitsName || !factoryType.returnType().isInterface()) {
      throw new IllegalArgumentException("no class file can have this lambda");
    }
  }

  /** The JDK must have accepted the lambda. */
  static RecordedLambda of(Lookup caller, ReadyLambdas.Lambda lambda) {
    MethodHandleInfo method = caller.revealDirect(lambda.implementation());
    MethodType ofHandle = lambda.implementation().type();
    boolean hasReceiver = ofHandle.parameterCount() > method.getMethodType().parameterCount();
    return new RecordedLambda(lambda.name(), lambda.factoryType(), lambda.interfaceType(), lambda.dynamicType(),
        (byte) method.getReferenceKind(), hasReceiver ? ofHandle.parameterType(0) : method.getDeclaringClass(),
        method.getName(), method.getMethodType());
  }

  /** Takes a word for each part. */
  static RecordedLambda parse(String[] words, ClassLoader finder) throws ClassNotFoundException {
    return new RecordedLambda(words[0], typeOf(words[1], finder), typeOf(words[2], finder), typeOf(words[3], finder),
        Byte.parseByte(words[4]), Class.forName(words[5], false, finder), words[6], typeOf(words[7], finder));
  }

  private static MethodType typeOf(String descriptor, ClassLoader finder) {
    return MethodType.fromMethodDescriptorString(descriptor, finder);
  }

  String toWords() {
    return String.join(" ", name, factoryType.descriptorString(), interfaceType.descriptorString(),
        dynamicType.descriptorString(), String.valueOf(kind), owner.getName(), method, methodType.descriptorString());
  }
}
