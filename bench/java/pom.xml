<?xml version="1.0" encoding="UTF-8"?>
<!-- Names one artifact, which the benchmark sets. Maven only fetches it: nothing of it is shipped. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>quoin</groupId>
  <artifactId>bench</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>${wanted.group}</groupId>
      <artifactId>${wanted.artifact}</artifactId>
      <version>${wanted.version}</version>
    </dependency>
  </dependencies>
</project>
