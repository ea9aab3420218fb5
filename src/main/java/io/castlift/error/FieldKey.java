package io.castlift.error;

import java.util.Locale;
import java.util.ResourceBundle;

/** A {@link Message} argument that the API prints as {@code key}, and the web UI as the field's label. */
public record FieldKey(String key) {
    private static final ResourceBundle LABELS = ResourceBundle.getBundle("labels", Locale.ROOT);

    public String toLabel() {
        return LABELS.containsKey("field." + key) ? LABELS.getString("field." + key) : key;
    }

    @Override
    public String toString() {
        return key;
    }
}
