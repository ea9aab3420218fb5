package com.example.addon;

import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Registers the add-on's beans. The file in {@code resources/META-INF/spring} makes Spring Boot find this class. */
@AutoConfiguration
@Import({ClubArchiveSource.class, BackCatalogue.class, PodcasterNotifier.class})
public class ExampleAddOn {

    /** A real add-on would send mail here. */
    @Bean
    @ConditionalOnMissingBean
    PodcasterNotifier.Mailer mailer() {
        return (recipient, text) -> LoggerFactory.getLogger(ExampleAddOn.class).warn("Mail to {}: {}", recipient, text);
    }
}
