<project default="sources">
  <target name="sources">
    <copy todir="out/sources"><fileset dir="src/main/java"/></copy>
    <jar destfile="out/sources.jar" basedir="out/sources" modificationtime="2020-01-01T00:00:00Z"/>
  </target>
</project>
