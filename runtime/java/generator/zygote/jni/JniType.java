package zygote.jni;

import java.util.Locale;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/**
 * An erased Java type.
 *
 * @param descriptor as in a class file
 * @param jni its type in jni.h
 * @param label a word for it, which tells overloads apart
 */
record JniType(String descriptor, String jni, String label) {
  static JniType of(TypeMirror generic, ProcessingEnvironment environment) {
    TypeMirror type = environment.getTypeUtils().erasure(generic);
    String keyword = type.getKind().name().toLowerCase(Locale.ROOT);
    return switch (type.getKind()) {
      case VOID -> new JniType("V", keyword, keyword);
      case BOOLEAN -> new JniType("Z", "jboolean", keyword);
      case LONG -> new JniType("J", "jlong", keyword);
      case BYTE, CHAR, SHORT, INT, FLOAT, DOUBLE ->
        new JniType(type.getKind().name().substring(0, 1), "j" + keyword, keyword);
      case ARRAY -> arrayOf(of(((ArrayType) type).getComponentType(), environment));
      default -> ofClass(type, environment);
    };
  }

  private static JniType arrayOf(JniType element) {
    String jni = element.isReference() ? "jobjectArray" : element.jni + "Array";
    return new JniType("[" + element.descriptor, jni, element.label + "Array");
  }

  private static JniType ofClass(TypeMirror type, ProcessingEnvironment environment) {
    Types types = environment.getTypeUtils();
    TypeElement element = (TypeElement) types.asElement(type);
    String name = environment.getElementUtils().getBinaryName(element).toString().replace('.', '/');
    TypeMirror throwable = environment.getElementUtils().getTypeElement("java.lang.Throwable").asType();
    String jni = switch (name) {
      case "java/lang/String" -> "jstring";
      case "java/lang/Class" -> "jclass";
      default -> type.getKind() == TypeKind.DECLARED && types.isSubtype(type, throwable) ? "jthrowable" : "jobject";
    };
    return new JniType("L" + name + ";", jni, element.getSimpleName().toString());
  }

  boolean isReference() {
    return descriptor.length() > 1;
  }

  /** The C++ type of a parameter. A reference is borrowed. */
  String asParameter() {
    return jni.equals("jboolean") ? "bool" : jni;
  }

  /** The C++ type of a result. A reference is owned. */
  String asResult() {
    return isReference() ? "::zygote::jni::LocalRef<" + jni + ">" : asParameter();
  }
}
