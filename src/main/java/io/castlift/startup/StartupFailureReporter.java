package io.castlift.startup;

import io.castlift.error.Message;
import io.castlift.text.TextNormalizer;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootExceptionReporter;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.Ordered;

/**
 * Prints a one-line message instead of a stack trace for a startup failure that the operator can fix. Spring Boot's
 * failure analyzers print several lines, and quote the value of an invalid setting, which may be a password.
 */
public class StartupFailureReporter implements SpringBootExceptionReporter, Ordered {

    @Override
    public boolean reportException(Throwable failure) {
        Optional<Message> message = ExceptionUtils.stream(failure)
                .map(StartupFailureReporter::describeCause)
                .filter(Objects::nonNull)
                .findFirst();
        message.ifPresent(cause -> System.err.println(Message.of("startup.failed", cause)));
        return message.isPresent();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private static @Nullable Message describeCause(Throwable cause) {
        return switch (cause) {
            case StartupException e -> e.toMessage();
            case UnboundConfigurationPropertiesException e ->
                Message.of(
                        "startup.unknown_setting",
                        e.getUnboundProperties().iterator().next().getName());
            case BindException e
            when !(e.getCause() instanceof UnboundConfigurationPropertiesException) ->
                Message.of("startup.invalid_setting", e.getName());
            case PortInUseException e -> Message.of("startup.port_in_use", e.getPort());
            case SQLException e
            when String.valueOf(e.getSQLState()).matches("08.*|28.*|3D.*|57P03") ->
                Message.of("startup.database_unreachable", TextNormalizer.collapseWhitespace(e.getMessage()));
            default -> null;
        };
    }
}
