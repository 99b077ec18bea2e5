<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/orders">
    <totals bolts="{sum(order[@part = 'bolt']/@count)}" orders="{count(order)}"/>
  </xsl:template>
</xsl:stylesheet>
