package io.castlift.cli;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;

/**
 * Excludes auto-configurations that only the service uses. Evaluating their conditions would take 10% of a command's
 * run time.
 */
public class CliAutoConfigurationFilter implements AutoConfigurationImportFilter, EnvironmentAware {
    /** Substrings of the class names of Spring's auto-configurations for HTTP, templates, health and metrics. */
    private static final List<String> SERVICE_ONLY_PATTERNS = List.of(
            "org.springdoc.",
            "boot.actuate.",
            "boot.http.",
            "boot.micrometer.",
            "boot.security.",
            "boot.servlet.",
            "boot.thymeleaf.",
            "boot.tomcat.",
            "boot.validation.",
            "boot.webmvc.",
            ".health.",
            ".metrics.",
            "Endpoint");

    private boolean isCommand;

    @Override
    public void setEnvironment(Environment environment) {
        isCommand = environment.matchesProfiles(CommandLineApp.PROFILE);
    }

    @Override
    public boolean[] match(@Nullable String[] classNames, AutoConfigurationMetadata metadata) {
        boolean[] matches = new boolean[classNames.length];
        for (int i = 0; i < classNames.length; i++) {
            String className = String.valueOf(classNames[i]);
            matches[i] = !isCommand
                    || !className.startsWith("org.spring")
                    || SERVICE_ONLY_PATTERNS.stream().noneMatch(className::contains);
        }
        return matches;
    }

    /** Provides a no-op registry, because a command's metrics are never read. */
    @Configuration(proxyBeanMethods = false)
    @Profile(CommandLineApp.PROFILE)
    static class NoOpMetricsConfiguration {
        @Bean
        MeterRegistry meterRegistry() {
            return new CompositeMeterRegistry();
        }
    }
}
