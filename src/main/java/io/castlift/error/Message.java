package io.castlift.error;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.context.MessageSource;
import org.springframework.context.support.ResourceBundleMessageSource;

/**
 * An error message as a key with arguments, which may be messages themselves. The text of the key {@code module.name} is a
 * {@link java.text.MessageFormat} pattern in {@code errors/module.properties}.
 */
public record Message(String key, List<@Nullable Object> arguments) {
    /** Static, because parsers and value objects, which are no beans, create most messages. */
    private static final MessageSource SOURCE = createMessageSource();

    public static Message of(String key, @Nullable Object... arguments) {
        return new Message(key, Arrays.asList(arguments));
    }

    /** For a text that an add-on or a library has worded. */
    public static Message ofText(String text) {
        return of("api.text", text);
    }

    /** Returns the text for the API, the command line and logs, which names parameters and settings. */
    @Override
    public String toString() {
        return format(key, argument -> argument);
    }

    /** Returns the text for the web UI: that of the key with the suffix {@code .ui}, if there is one. */
    public String toDisplayText() {
        boolean hasUiText = SOURCE.getMessage(key + ".ui", null, null, Locale.ENGLISH) != null;
        return format(hasUiText ? key + ".ui" : key, argument -> switch (argument) {
            case Message nested -> nested.toDisplayText();
            case FieldKey field -> field.toLabel();
            case null, default -> argument;
        });
    }

    /** NUL characters are removed, because Postgres rejects them in a stored error. */
    private String format(String code, UnaryOperator<@Nullable Object> argumentMapper) {
        Object[] values = arguments.stream().map(argumentMapper).toArray();
        return SOURCE.getMessage(code, values, Locale.ENGLISH).replace("\0", "");
    }

    private static MessageSource createMessageSource() {
        var source = new ResourceBundleMessageSource();
        for (String module :
                "api,batch,catalog,checklist,cli,cutover,export,http,imports,media,source,startup,tenant,ui,webhook"
                        .split(",", -1)) {
            source.addBasenames("errors/" + module);
        }
        // The default is the first caller's context class loader, which may belong to a web server that is stopped
        // later.
        source.setBundleClassLoader(Message.class.getClassLoader());
        source.setDefaultEncoding("UTF-8");
        source.setAlwaysUseMessageFormat(true);
        return source;
    }
}
