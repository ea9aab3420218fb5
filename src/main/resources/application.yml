# Built-in defaults. Operators change settings in config/application.yml or the environment.
castlift:
  data-dir: data

server:
  address: 127.0.0.1
  # Forwarded headers affect only the links in the response to the request that carries them.
  forward-headers-strategy: framework
  servlet.session:
    timeout: 8h
    tracking-modes: cookie
    cookie:
      name: castlift-session
      same-site: lax
  tomcat:
    max-swallow-size: 64MB
    # Tomcat must detect HTTPS itself to mark the session's cookie as secure.
    remoteip.protocol-header: X-Forwarded-Proto

spring:
  application.name: castlift
  main.banner-mode: "off"
  web.locale: en
  messages.fallback-to-system-locale: false
  jackson:
    property-naming-strategy: SNAKE_CASE
    deserialization:
      fail-on-unknown-properties: true
      accept-float-as-int: false
    datatype.enum.fail-on-numbers-for-enums: true
    factory.constraints.read:
      max-document-length: 20000000
      max-nesting-depth: 100
      # The parser retains up to 6,000 keys of earlier requests in its symbol table.
      max-name-length: 1000
  servlet.multipart:
    max-file-size: ${castlift.fetch.max-size:1GB}
    max-request-size: -1
    resolve-lazily: true
  datasource.hikari:
    maximum-pool-size: 24
    minimum-idle: 4
    idle-timeout: 30000
    connection-timeout: 4000
    validation-timeout: 2000
    data-source-properties:
      tcpKeepAlive: true
      # Otherwise Postgres's errors quote the row, credentials included, into the log.
      logServerErrorDetail: false
  mvc:
    formcontent.filter.enabled: false
    publish-request-handled-events: false
  # Not "deferred": Quartz would fire waiting jobs while the repositories are still being created, and the two can deadlock.
  data.jpa.repositories.bootstrap-mode: default
  jpa:
    open-in-view: false
    # No entity has constraints, and scanning for them slows the startup.
    properties.jakarta.persistence.validation.mode: none
  quartz:
    job-store-type: jdbc
    jdbc.initialize-schema: never
    scheduler-name: castlift
    properties:
      org.quartz.scheduler.instanceId: ${random.uuid}
      org.quartz.scheduler.idleWaitTime: 1000
      org.quartz.threadPool.threadCount: 32
      org.quartz.jobStore.driverDelegateClass: org.quartz.impl.jdbcjobstore.PostgreSQLDelegate
      org.quartz.jobStore.isClustered: true
      org.quartz.jobStore.clusterCheckinInterval: 2000
      org.quartz.jobStore.dbRetryInterval: 2000
      # Makes the scheduler wait for the commit of a new trigger. It would otherwise poll too early and sleep again.
      org.quartz.jobStore.acquireTriggersWithinLock: true
      # Quartz's own statement, with the timeout that releases the lock if the node that holds it hangs.
      # It is a MessageFormat pattern, so each quote is doubled.
      org.quartz.jobStore.selectWithLockSQL: >-
        select *, set_config(''idle_in_transaction_session_timeout'', ''15s'', true)
        from {0}locks where sched_name = {1} and lock_name = ? for update
  task.scheduling.pool.size: 8

springdoc:
  packages-to-exclude: io.castlift.web.ui
  default-produces-media-type: application/json
  swagger-ui.disable-swagger-default-url: true

management:
  endpoints.web.exposure.include: health, prometheus
  observations.enable:
    tasks.scheduled: false
  endpoint.health.group.readiness.include: readinessState, db

logging:
  pattern.correlation: "%replace(job=%X{job} show=%X{show} ){'job= show= ', ''}"
  level:
    root: warn
    io.castlift: info
    org.springdoc: error
    # These repeat, with a stack trace, the one-line message of a failed startup.
    org.springframework.boot.web.server.servlet.context: error
    org.springframework.context.annotation.AnnotationConfigApplicationContext: error

---
# The command line prints its result and nothing else, and starts only the beans that it uses.
spring:
  config.activate.on-profile: command
  main.lazy-initialization: true
  main.log-startup-info: false
logging.level.io.castlift: warn
