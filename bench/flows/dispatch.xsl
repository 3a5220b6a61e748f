<!-- Like the transformation pattern's own stylesheet, it rebuilds every item. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/order">
    <dispatch zone="{@region}">
      <reference><xsl:value-of select="concat(customer, '/', @id)"/></reference>
      <xsl:for-each select="items/item">
        <pick bin="{substring(@sku, 3, 2)}" code="{@sku}">
          <label><xsl:value-of select="name"/></label>
          <count><xsl:value-of select="quantity"/></count>
          <insured><xsl:value-of select="round(quantity * price)"/></insured>
        </pick>
      </xsl:for-each>
      <remark><xsl:value-of select="note"/></remark>
    </dispatch>
  </xsl:template>
</xsl:stylesheet>
