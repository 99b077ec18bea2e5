<orders>
  <order part="bolt" count="40"/>
  <order part="nut" count="25"/>
  <order part="bolt" count="2"/>
</orders>
