<Configuration>
  <Appenders>
    <File name="file" fileName="events/events.log"><PatternLayout pattern="%d %level %logger %msg%n"/></File>
  </Appenders>
  <Loggers>
    <Root level="info"><AppenderRef ref="file"/></Root>
  </Loggers>
</Configuration>
