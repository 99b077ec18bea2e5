<project name="prices" default="run">
  <target name="compile">
    <mkdir dir="out"/>
    <javac srcdir="src/main/java" destdir="out" includeantruntime="false"/>
  </target>
  <target name="run" depends="compile">
    <java classname="Prices" classpath="out" fork="true" jvm="java" failonerror="true">
      <arg value="100"/>
    </java>
  </target>
</project>
