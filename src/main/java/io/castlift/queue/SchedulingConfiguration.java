package io.castlift.queue;

import io.castlift.database.SqlErrorClassifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Enables scheduled tasks only in the service. A CLI command runs one job and exits. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@EnableScheduling
class SchedulingConfiguration {

    private static final Logger log = LoggerFactory.getLogger(SchedulingConfiguration.class);

    @Bean
    ThreadPoolTaskSchedulerCustomizer errorHandlerCustomizer() {
        return scheduler -> scheduler.setErrorHandler(
                exception -> SqlErrorClassifier.logFailure(log, "A scheduled task", exception));
    }
}
