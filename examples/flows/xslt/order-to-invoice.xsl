<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:param name="currency"/>

  <xsl:template match="/order">
    <invoice order="{@id}" currency="{$currency}">
      <to><xsl:value-of select="customer"/></to>
      <xsl:for-each select="item">
        <line item="{@code}"><xsl:value-of select="format-number(@quantity * @price, '0.00')"/></line>
      </xsl:for-each>
    </invoice>
  </xsl:template>

  <xsl:template match="/*" priority="-1">
    <xsl:message terminate="yes">this is not an order</xsl:message>
  </xsl:template>
</xsl:stylesheet>
