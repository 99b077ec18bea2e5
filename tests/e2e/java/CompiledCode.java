import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** Lists the methods that the JIT has compiled. */
public final class CompiledCode {
  public static void main(String[] args) throws JMException {
    ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
    System.out.println(ManagementFactory.getPlatformMBeanServer().invoke(commands, "compilerCodelist", null, null));
  }
}
