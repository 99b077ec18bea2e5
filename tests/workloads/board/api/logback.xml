<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>api/requests.log</file>
    <encoder><pattern>%d %level %logger{20} %msg%n</pattern></encoder>
  </appender>
  <root level="info"><appender-ref ref="file"/></root>
</configuration>
