package io.castlift.text;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** An enum that is serialized in lower case in the API and the database. */
public interface LowercaseEnum {

    String name();

    @JsonValue
    default String code() {
        return name().toLowerCase(Locale.ROOT);
    }
}
