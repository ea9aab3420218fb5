package io.castlift;

import io.castlift.cli.CommandLineApp;
import io.castlift.startup.OutOfMemoryHandler;
import java.time.Clock;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
@ConfigurationPropertiesScan
public class Castlift {

    public static void main(String[] args) {

        OutOfMemoryHandler.enableExitOnError();
        if (CommandLineApp.isCommand(args)) {
            System.exit(CommandLineApp.run(Castlift.class, args));
        }
        SpringApplication.run(Castlift.class, args);
    }

    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }
}
