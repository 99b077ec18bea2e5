<project default="greet">
  <target name="greet">
    <exec executable="pwd" outputproperty="folder"/>
    <echo file="out/greeting.txt">hello, ${who}, from ${folder} and ${basedir}</echo>
  </target>
</project>
