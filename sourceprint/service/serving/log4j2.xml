<?xml version="1.0" encoding="UTF-8"?>
<!-- Warnings and what workers print. Nothing is logged of a request that goes well. -->
<Configuration>
  <Appenders>
    <Console name="output" target="SYSTEM_OUT">
      <RegexFilter regex=".*(Backend received inference at|\[METRICS\]).*" onMatch="DENY" onMismatch="ACCEPT"/>
      <PatternLayout pattern="%d{ISO8601} %-5p %m%n"/>
    </Console>
  </Appenders>
  <Loggers>
    <Logger name="MODEL_LOG" level="info"/>
    <Logger name="io.netty" level="error"/>
    <Root level="warn">
      <AppenderRef ref="output"/>
    </Root>
  </Loggers>
</Configuration>
