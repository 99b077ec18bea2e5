<Configuration>
  <Appenders>
    <Console name="out"><PatternLayout pattern="%level %thread ${sys:user.dir} %message%n"/></Console>
  </Appenders>
  <Loggers>
    <Root level="info"><AppenderRef ref="out"/></Root>
  </Loggers>
</Configuration>
