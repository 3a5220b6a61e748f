<?xml version="1.0" encoding="UTF-8"?>
<!-- What fixtures/junit is tried with: JUnit 5, whose platform is numbered 1, and IBM's client. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>quoin</groupId>
  <artifactId>junit5</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>com.ibm.mq</groupId>
      <artifactId>${client.artifact}</artifactId>
      <version>${client.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console-standalone</artifactId>
      <version>1.10.2</version>
    </dependency>
  </dependencies>
</project>
