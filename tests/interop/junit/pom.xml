<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the client under test, and JUnit. Maven only fetches them: nothing of them is shipped. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>quoin</groupId>
  <artifactId>junit</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <client.artifact>com.ibm.mq.jakarta.client</client.artifact>
    <client.version>9.4.5.0</client.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.ibm.mq</groupId>
      <artifactId>${client.artifact}</artifactId>
      <version>${client.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console-standalone</artifactId>
      <version>6.0.3</version>
    </dependency>
  </dependencies>
</project>
